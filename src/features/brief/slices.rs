//! The guide's slices in a reply.

use super::sheet::Sheet;
use crate::guide::{Guide, Occasion, STANDING_RULES, Slice};
use crate::msg;

/// A brief has half of what it holds beyond this for rules, up to their own budget.
const STORY_FIRST: usize = 3000;
pub const CHAPTER_RULES: &str = "craft";

pub fn whole(slice: &Slice) -> String {
    format!("### {} [[{}]]\n{}\n\n", slice.title, slice.id, slice.text)
}

pub fn rule(slice: &Slice) -> String {
    format!("- {} [[{}]]\n", slice.rule().replace('\n', "\n  "), slice.id)
}

/// Adds to a brief of `whole` characters the rules for every chapter, and those for this one.
pub fn put_rules(
    sheet: &mut Sheet<'_>,
    guide: &Guide,
    occasions: &[Occasion],
    budget: usize,
    whole: usize,
) {
    if budget == 0 {
        return;
    }
    let room = budget.min(whole.saturating_sub(STORY_FIRST) / 2);
    let before = sheet.left;
    // An empty file turns a rule off.
    let piece =
        |slice| Some((slice, rule(slice))).filter(|(own, _): &(&Slice, _)| !own.text.is_empty());
    let standing = STANDING_RULES.iter().filter_map(|id| guide.resolve(id)).flatten();
    let spilled = sheet.put_whole(
        ("rules", true),
        &msg!("brief-rules"),
        standing.filter_map(piece),
        room / 2,
    );
    let own = occasions.iter().filter_map(|occasion| guide.slice(occasion.slice())).chain(spilled);
    let room = room.saturating_sub(before - sheet.left);
    let rest =
        sheet.put_whole((CHAPTER_RULES, false), &msg!("brief-craft"), own.filter_map(piece), room);
    sheet.omit_slices(CHAPTER_RULES, &rest);
}
