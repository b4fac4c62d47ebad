//! The tags that models put around their reasoning.

use super::Span;
use crate::text::pattern;

// Not `<thought>`, which stories use for telepathy.
pattern!(
    TAG,
    r"(?xi) (<|◁|&lt;) (?<slash>/)? ([a-z]+:)? (think|thinking|reasoning|思考过程) (>|▷|&gt;)
        | <\| (begin|(?<end>end)) _of_thought\|> | (?-i: \[ (?<bracket>/)? THINK \] )"
);

#[derive(Clone, Copy, PartialEq)]
pub enum Tag {
    Opening,
    Closing,
}

pub fn reasoning_tags(text: &str) -> impl Iterator<Item = (Tag, Span)> {
    TAG.captures_iter(text).map(|found| {
        let closes = ["slash", "end", "bracket"].iter().any(|name| found.name(name).is_some());
        (if closes { Tag::Closing } else { Tag::Opening }, found.get_match().range())
    })
}
