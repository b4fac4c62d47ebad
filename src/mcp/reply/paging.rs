//! Cutting the long part of a reply into pages.

use serde_json::Value;

use super::Body;
use crate::features::brief::Text;
use crate::features::query::Row;

pub struct Page {
    pub markdown: String,
    pub field: Option<(&'static str, Value)>,
    /// The cursor of the page after it.
    pub next: Option<usize>,
    pub total: usize,
}

impl Body {
    /// A page has at least one row or character, so that paging always ends.
    pub(super) fn page(self, cursor: usize, budget: usize) -> Page {
        match self {
            Self::None => Page { markdown: String::new(), field: None, next: None, total: 0 },
            Self::Text(Text::Prose(text) | Text::About { text, .. }) | Self::Markdown(text) => {
                let total = text.chars().count();
                let page: String = text.chars().skip(cursor).take(budget.max(1)).collect();
                let next = Some(cursor + budget.max(1)).filter(|&next| next < total);
                Page { field: Some(("text", page.as_str().into())), markdown: page, next, total }
            }
            Self::Rows(key, rows) => {
                let total = rows.len();
                let mut used = 0;
                let fits = |row: &Row| {
                    let is_first = used == 0;
                    used += row.line.chars().count() + 3;
                    is_first || used <= budget
                };
                let (lines, items): (Vec<_>, Vec<_>) = rows
                    .into_iter()
                    .skip(cursor)
                    .take_while(fits)
                    .map(|row| (format!("- {}", row.line), row.json))
                    .unzip();
                let next = Some(cursor + lines.len()).filter(|&next| next < total);
                Page { markdown: lines.join("\n"), field: Some((key, items.into())), next, total }
            }
        }
    }
}
