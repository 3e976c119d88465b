//! The columns of a file beyond a dataset's own, kept as text.

use super::dataset::COLUMNS;

/// A column's cells in one buffer, since a million small strings would take several times more.
#[derive(Default)]
pub struct TextColumn {
    pub name: String,
    /// Empty cells at the top take no memory: spreadsheets add thousands of empty columns.
    leading_blanks: usize,
    text: String,
    ends: Vec<usize>,
}

impl TextColumn {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        if self.is_blank() { self.leading_blanks += 1 } else { self.ends.push(self.text.len()) }
    }

    pub fn cell(&self, row: usize) -> &str {
        let Some(row) = row.checked_sub(self.leading_blanks) else { return "" };
        &self.text[row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row]]
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }
}

#[derive(Default)]
pub struct Extras {
    pub columns: Vec<TextColumn>,
    /// While the file is read: where each column stands in it.
    places: Vec<usize>,
}

impl Extras {
    pub fn new(titles: &[String], keep: impl Fn(&str) -> bool) -> Self {
        let kept = titles.iter().enumerate().filter(|(_, title)| keep(title));
        let (places, columns) = kept.map(|(place, title)| (place, TextColumn::new(title))).unzip();
        Self { columns, places }
    }

    pub fn push_row<'a>(&mut self, cell: impl Fn(usize) -> &'a str) {
        for (column, &place) in self.columns.iter_mut().zip(&self.places) {
            column.push(cell(place));
        }
    }

    /// Names the columns that have no name, or that of a dataset's own. Those that also hold
    /// nothing are dropped.
    pub fn finish(mut self) -> Self {
        let is_own = |name: &str| COLUMNS.iter().any(|own| own.eq_ignore_ascii_case(name));
        for (index, place) in std::mem::take(&mut self.places).into_iter().enumerate().rev() {
            let column = &self.columns[index];
            let mut name = match column.name.to_lowercase() {
                name if name.is_empty() => format!("column_{}", place + 1),
                name if is_own(&name) => name,
                _ => continue,
            };
            if column.is_blank() {
                self.columns.remove(index);
                continue;
            }
            while self.has(&name) {
                name.insert_str(0, "input_");
            }
            self.columns[index].name = name;
        }
        self
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|own| own.eq_ignore_ascii_case(name))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = &str> {
        self.columns.iter().map(move |column| column.cell(row))
    }
}
