//! Reading a file of answers, such as a model's, and judging each instance's first.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::reading::Reading;
use super::referee::{Cost, Referee, record};
use super::response;
use crate::domain::Instance;
use crate::input::rows::{Wanted, place_of};
use crate::input::sheet::{Column, Sheet};
use crate::input::text::Source;
use crate::input::{json, table};
use crate::progress::{Gauge, warn};
use crate::run::{Outbox, Task, Worker};
use crate::store::go_on_unless;
use crate::wording::{counted, quoted};

const RESPONSE: &str = "response";
const MOST_SAMPLES: usize = 20_000_000;
/// Of a file that is read a row at a time.
const MOST_BYTES: u64 = 64 << 30;
/// So much text is searched at once.
const BATCH_BYTES: usize = 4 << 20;
/// What a row takes beside its text.
const ROW_BYTES: usize = 64;

pub struct Sample {
    /// Its place in the dataset.
    pub instance: u32,
    /// Among those of its instance, from 1.
    pub number: u32,
    pub reading: Reading,
}

pub struct Answers<'a> {
    pub instances: &'a [Instance],
    places: HashMap<&'a str, u32>,
    /// In the file's order.
    pub samples: Vec<Sample>,
    /// By sample, if the file has a column for them: the solver's own nodes and seconds.
    pub costs: Vec<[Option<f64>; 2]>,
    /// By instance: its first sample, and the number of them.
    pub firsts: Vec<(u32, u32)>,
    pub fingerprint: String,
    pub referee: Referee<'a>,
}

/// The table, and whether its answers are whole responses.
fn open(path: &Path, is_id: &dyn Fn(&str) -> bool) -> Result<(Sheet, bool)> {
    let source = Source::open(Some(path).filter(|path| path.as_os_str() != "-"), MOST_BYTES)?;
    let wanted = Wanted { columns: &["id"], is_data: &|cells| is_id(cells[0]) };
    let sheet = match json::lines::first_has(&source, RESPONSE) {
        true => json::lines::read(
            source,
            &["id", RESPONSE, "solution", "state", "label", "nodes", "seconds"],
        )?,
        false => table::read(source, &wanted)?,
    };
    let has = |name| place_of(name, sheet.titles()).is_some();
    // Beside a dataset's other columns, `solution` is the dataset's own.
    let is_response = has(RESPONSE) && (!has("solution") || has("state") || has("label"));
    if !is_response {
        sheet.require("solution")?;
    }
    if !is_response && has(RESPONSE) {
        warn(format!(
            "{} has both; scoring `solution`, so leave that out to score `response`",
            sheet.name()
        ));
    }
    Ok((sheet, is_response))
}

/// A solver's own figure. Anything else is some other column of that name.
fn figure(sheet: &Sheet, column: Column) -> Option<f64> {
    let number: f64 = sheet.text(column).replacen(',', ".", 1).parse().ok()?;
    (0.0..1e18).contains(&number).then_some(number)
}

impl<'a> Answers<'a> {
    pub fn read(path: &Path, instances: &'a [Instance], referee: Referee<'a>) -> Result<Self> {
        let places = HashMap::from_iter(instances.iter().map(|instance| &*instance.id).zip(0..));
        let (mut sheet, is_response) = open(path, &|id| places.contains_key(id))?;
        let [id, answer, nodes, seconds] =
            ["id", if is_response { RESPONSE } else { "solution" }, "nodes", "seconds"]
                .map(|name| sheet.column(name));
        let has_costs =
            ["nodes", "seconds"].iter().any(|name| place_of(name, sheet.titles()).is_some());
        let (mut samples, mut costs, mut firsts) =
            (Vec::new(), Vec::new(), vec![(0, 0); instances.len()]);
        let (mut hash, mut batch, mut bytes) = (Sha256::new(), Vec::new(), 0);
        let (mut lines, mut first_stray, mut strays) = (vec![0; instances.len()], None, 0);
        let read = |(instance, number, text): (u32, u32, Option<String>)| {
            let read = if is_response { response::read } else { Reading::of_solution };
            let reading =
                text.map_or(Reading::Missing, |text| read(&instances[instance as usize], &text));
            Sample { instance, number, reading }
        };
        let gauge = Gauge::new("reading answers", 0);
        while sheet.advance()? {
            let (id, place) = (sheet.text(id), samples.len() + batch.len());
            let fail = |cause: String| Err(sheet.fault(anyhow!(cause)));
            let Some(&instance) = places.get(id) else {
                if id.is_empty() {
                    return fail("the answer has no id".to_owned());
                }
                first_stray.get_or_insert_with(|| (quoted(id), sheet.line()));
                strays += 1;
                continue;
            };
            let ((first, count), line) =
                (&mut firsts[instance as usize], &mut lines[instance as usize]);
            match *count {
                _ if place == MOST_SAMPLES => {
                    return fail(format!(
                        "there are more answers than the limit of {MOST_SAMPLES}"
                    ));
                }
                0 => (*first, *line) = (place as u32, sheet.line()),
                _ if is_response => {}
                _ => {
                    return fail(format!(
                        "the id {} is already on line {line}; for several samples, call the column `{RESPONSE}`",
                        quoted(id)
                    ));
                }
            }
            *count += 1;
            costs.extend(has_costs.then(|| [nodes, seconds].map(|column| figure(&sheet, column))));
            bytes += ROW_BYTES + sheet.text(answer).len();
            batch.push((instance, *count, sheet.given(answer).map(str::to_owned)));
            if bytes > BATCH_BYTES {
                go_on_unless(referee.stop)?;
                gauge.advance(batch.len() as u64);
                samples.par_extend(batch.par_drain(..).map(read));
                bytes = 0;
            }
        }
        samples.par_extend(batch.into_par_iter().map(read));
        if let Some((id, line)) = first_stray {
            let first = format!("{}, line {line}: the id {id} is not in the dataset", sheet.name());
            ensure!(!samples.is_empty(), "{first}, and neither is any other");
            warn(format!("{first}; left out {} like it", counted(strays, "answer")));
        }
        samples
            .iter()
            .for_each(|sample| hash.update(format!("{} {:?}\n", sample.instance, sample.reading)));
        costs.iter().for_each(|cost| hash.update(format!("{cost:?}")));
        let fingerprint = hex::encode(&hash.finalize()[..8]);
        Ok(Self { instances, places, samples, costs, firsts, fingerprint, referee })
    }

    pub fn place_of(&self, id: &str) -> Option<usize> {
        self.places.get(id).map(|&place| place as usize)
    }

    /// The place of an instance's first sample.
    pub fn first(&self, instance: usize) -> Option<usize> {
        Some(self.firsts[instance]).filter(|first| first.1 > 0).map(|first| first.0 as usize)
    }
}

impl Worker for Answers<'_> {
    fn work(&self, task: &Task, outbox: &Outbox) -> Result<()> {
        let first = self.place_of(&task.instance.id).and_then(|instance| self.first(instance));
        let reading = first.map_or(&Reading::Missing, |first| &self.samples[first].reading);
        let ruling = reading.ruling(task.instance, &self.referee);
        let [nodes, seconds] =
            first.and_then(|first| self.costs.get(first).copied()).unwrap_or_default();
        let time = Duration::from_secs_f64(seconds.unwrap_or(0.0));
        let cost =
            Cost { cpu: time, wall: time, nodes: nodes.map(|n| n as u64), peak_memory_bytes: None };
        if !self.referee.stop.load(Relaxed) {
            record(task, &ruling, cost, outbox);
        }
        Ok(())
    }
}
