//! Adds rules that read positions as rows of numbers, which is how Python's heuristics are registered.

use anyhow::{Context, Result, bail};

use super::builder::Lab;
use super::validate;
use crate::domain::State;
use crate::domain::arrays::Numeric;
use crate::domain::variant::VariantRequest;
use crate::puzzles::cube::{Cube, Cubies};
use crate::puzzles::mayan::{Grid, Mayan};
use crate::search::row_rule::{RowFunction, Rows};
use crate::search::rule_list::Dynamic;
use crate::search::{About, Error, Puzzle};

impl Lab {
    /// Adds a [batched](About::batched) rule that reads positions as the rows of [`Arrays`], and writes a
    /// bound for each. It is for any puzzle of [`standard`](Self::standard), named as for
    /// [`variant_search`](Self::variant_search). An error of the function ends the command.
    ///
    /// Calls of all such functions take turns, and the wall time of each counts as the search's CPU time.
    ///
    /// ```
    /// use prunelab::{About, Lab};
    ///
    /// let about = About::new("misplaced", "By the misplaced tiles.", "A move shifts one tile.");
    /// let lab = Lab::standard().row_rule("tiles2x3", None, None, about, |rows, bounds| {
    ///     for (row, bound) in rows.cells.chunks(rows.width).zip(bounds) {
    ///         *bound = (0..).zip(row).filter(|&(place, &tile)| tile != 0 && tile != place).count() as f32;
    ///     }
    ///     Ok(())
    /// });
    /// assert_eq!(lab.search("tiles2x3")?.rules("misplaced")?.solve("1 2 0 3 4 5")?.solution(), Some("L L"));
    /// # Ok::<(), prunelab::Error>(())
    /// ```
    pub fn row_rule(
        self,
        puzzle: &str,
        moves: Option<&str>,
        target: Option<&str>,
        about: About,
        function: impl Fn(&Rows, &mut [f32]) -> Result<(), Error> + Send + Sync + 'static,
    ) -> Self {
        self.try_register(|lab| {
            let found = lab.find(puzzle, VariantRequest { moves, target });
            let mut domain = found.map_err(anyhow::Error::from_boxed)?.clone();
            let rows =
                domain.arrays.with_context(|| format!("{} is not `Numeric`", domain.name))?;
            let function = RowFunction::new(about, rows.shape().0, function);
            let cube = [&Cube::QTM, &Cube::HTM].into_iter().find(|it| it.metric() == domain.metric);
            // This method is generic, so only a program that calls it compiles the searches of the cube and
            // of Mayan a second time.
            match (domain.engine.with_row_rule(function), domain.name, cube) {
                (Some(engine), ..) => domain.engine = engine,
                (None, "mayan", _) => {
                    let rule = function.rule(|grid: &Grid, row: &mut [u8]| Mayan.encode(grid, row));
                    lab.added_rules.add(
                        &Mayan,
                        &mut domain,
                        vec![rule].leak() as Dynamic<Mayan>,
                    )?;
                }
                (None, "cube", Some(cube)) => {
                    let model = domain.model;
                    let is_plain = domain.variant.is_plain();
                    let rule = function.rule(move |cubies: &Cubies, row: &mut [u8]| {
                        cube.encode(cubies, row);
                        if !is_plain {
                            // The search holds the position relative to the target.
                            let text = model.state_text(&State::new(row));
                            rows.parse_row(&text, row).expect("the text of a real cube");
                        }
                    });
                    lab.added_rules.add(cube, &mut domain, vec![rule].leak() as Dynamic<Cube>)?;
                }
                _ => bail!("{} is not a built-in puzzle; give it a `Rule`", domain.name),
            }
            domain.update_rules();
            validate::rules(&domain)?;
            lab.registry.replace(domain);
            Ok(())
        })
    }
}
