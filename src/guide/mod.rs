//! The guide in `prompts/`, and the forms that an author fills in.

mod agents;
mod forms;
mod occasions;
mod pages;
mod slices;
mod spec;
mod stages;
mod style;

pub use agents::{Prompt, Skill, handout};
pub use forms::Form;
pub use occasions::{OUTLINE_RULE, Occasion, STANDING_RULES};
pub use pages::{Page, PageKind, genre_of};
pub use slices::{Guide, Override, Owner, Slice, references};
pub use spec::spec_problems;
pub use stages::Stage;
pub use style::StyleGuide;

use std::ops::Range;

use strum::VariantArray;

/// Every reference that this module's code makes to the guide. The workflow lists its own.
pub fn named_by_code() -> impl Iterator<Item = String> {
    let stages = Stage::VARIANTS.iter().flat_map(|stage| stage.references());
    let occasions = Occasion::VARIANTS.iter().map(|occasion| occasion.slice());
    (stages.chain(&STANDING_RULES).copied().chain(occasions).map(str::to_owned))
        .chain(agents::slices())
}

/// The heading and the place of the body of each `#` section. A body ends at the next heading.
fn sections(text: &str) -> Vec<(&str, Range<usize>)> {
    let (mut sections, mut end) = (Vec::<(_, Range<usize>)>::new(), 0);
    for line in text.split_inclusive('\n') {
        end += line.len();
        if line.starts_with('#') {
            sections.push((line.trim_start_matches('#').trim(), end..end));
        } else if let Some((_, body)) = sections.last_mut() {
            body.end = end;
        }
    }
    sections
}
