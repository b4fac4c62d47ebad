//! The guide's slices in a reply.

use super::Briefing;
use super::reply::ReplyBuilder;
use crate::guide::{Guide, OUTLINE_RULE, STANDING_RULES, Slice};
use crate::msg;

/// A brief has half of what it holds beyond this for rules, up to their own budget.
const RESERVED_FOR_STORY: usize = 3000;
pub const CHAPTER_RULES: &str = "craft";

pub fn whole(slice: &Slice) -> String {
    format!("### {} [[{}]]\n{}\n\n", slice.title, slice.id, slice.text)
}

pub fn rule(slice: &Slice) -> String {
    format!("- {} [[{}]]\n", slice.rule().replace('\n', "\n  "), slice.id)
}

/// Adds to a brief of `whole` characters the rules for every chapter, and those for this one.
pub fn put_rules(
    reply: &mut ReplyBuilder<'_>,
    guide: &Guide,
    brief: &Briefing,
    budget: usize,
    whole: usize,
) {
    if budget == 0 {
        return;
    }
    let room = budget.min(whole.saturating_sub(RESERVED_FOR_STORY) / 2);
    let before = reply.left;
    // An empty file turns a rule off.
    let piece = |slice| {
        Some((slice, rule(slice))).filter(|(slice, _): &(&Slice, _)| !slice.text.is_empty())
    };
    let standing = STANDING_RULES.iter().filter(|id| !brief.is_unplanned || **id != OUTLINE_RULE);
    let standing = standing.filter_map(|id| guide.resolve(id)).flatten();
    let spilled = reply.put_whole(
        ("rules", true),
        &msg!("brief-rules"),
        standing.filter_map(piece),
        room / 2,
    );
    let for_chapter =
        brief.occasions.iter().filter_map(|occasion| guide.slice(occasion.slice())).chain(spilled);
    let room = room.saturating_sub(before - reply.left);
    let rest = reply.put_whole(
        (CHAPTER_RULES, false),
        &msg!("brief-craft"),
        for_chapter.filter_map(piece),
        room,
    );
    reply.omit_slices(CHAPTER_RULES, &rest);
}
