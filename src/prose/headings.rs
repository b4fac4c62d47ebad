//! The Markdown headings that a line stands under.

const MAX_DEPTH: usize = 6;
/// In bytes. A longer line that starts with `#` is no heading.
const MAX_LEN: usize = 300;

/// The open headings, each with its level, the outermost first.
#[derive(Clone, Default)]
pub struct Headings<'t>(Vec<(usize, &'t str)>);

impl<'t> Headings<'t> {
    /// Takes the next line, and returns whether it is a heading.
    pub fn read(&mut self, line: &'t str) -> bool {
        let title = line.trim_start_matches('#');
        let level = line.len() - title.len();
        let is_heading = (1..=MAX_DEPTH).contains(&level) && line.len() <= MAX_LEN;
        if is_heading {
            self.0.retain(|(outer, _)| *outer < level);
            self.0.push((level, title.trim()));
        }
        is_heading
    }

    /// The headings above the current line, starting with the document's `name`. A first heading
    /// that repeats the name is left out.
    pub fn under(&self, name: &'t str) -> Vec<&'t str> {
        let mut path: Vec<_> =
            [name].into_iter().chain(self.0.iter().map(|(_, title)| *title)).collect();
        path.dedup();
        path
    }
}
