//! Rows of text under headings.

/// A captioned table. Columns of numbers are aligned on the right.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) caption: String,
    pub(crate) headings: Vec<String>,
    pub(crate) rows: Vec<Vec<String>>,
}

impl Table {
    /// A table without rows.
    pub fn new(
        caption: impl Into<String>,
        headings: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        Self {
            caption: caption.into(),
            headings: headings.into_iter().map(Into::into).collect(),
            rows: Vec::new(),
        }
    }

    /// Appends a row.
    pub fn row(mut self, cells: impl IntoIterator<Item: Into<String>>) -> Self {
        self.rows.push(cells.into_iter().map(Into::into).collect());
        self
    }

    /// The style class of each column that has a heading.
    pub(crate) fn classes(&self) -> Vec<&'static str> {
        let class = |column| {
            let mut cells = self.rows.iter().filter_map(|row| row.get(column));
            let has_words = cells.any(|cell: &String| cell.contains(char::is_alphabetic));
            if has_words { "text" } else { "number" }
        };
        (0..self.headings.len()).map(class).collect()
    }
}

/// A rate from 0 to 1, as every table shows it.
pub fn percent(rate: f64) -> String {
    format!("{:.2}%", 100.0 * rate)
}
