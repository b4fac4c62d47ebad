//! Comparing two edits of one text, paragraph by paragraph.

use serde::Serialize;
use similar::{MergeResolution, TextMerge};

use crate::text::normalize;

/// Longer texts are offered whole, since comparing them could take minutes.
const MAX_LINES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Mine,
    Theirs,
    Both,
}

/// A run of whole lines, each with its line end.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Part {
    pub mine: String,
    pub theirs: String,
    /// Who changed it. `None` if the two agree.
    pub changed_by: Option<Side>,
}

/// All of `mine` and of `theirs`, in order. Both were made from `ancestor`.
pub fn parts(ancestor: &str, mine: &str, theirs: &str) -> Vec<Part> {
    // Without a last line end, adding a paragraph would also change the one before it.
    let texts = [ancestor, mine, theirs].map(|text| normalize(text) + "\n");
    let [ancestor, mine, theirs] = texts.each_ref().map(String::as_str);
    if texts.iter().any(|text| text.lines().nth(MAX_LINES).is_some()) {
        return vec![Part {
            mine: mine.into(),
            theirs: theirs.into(),
            changed_by: Some(Side::Both),
        }];
    }
    let merge = TextMerge::from_lines(ancestor, mine, theirs);
    let parts = merge.regions().iter().map(|region| Part {
        mine: region.ours_range().filter_map(|line| merge.ours_line(line)).collect(),
        theirs: region.theirs_range().filter_map(|line| merge.theirs_line(line)).collect(),
        changed_by: match region.resolution() {
            MergeResolution::Unchanged | MergeResolution::Both => None,
            MergeResolution::Ours => Some(Side::Mine),
            MergeResolution::Theirs => Some(Side::Theirs),
            _ => Some(Side::Both),
        },
    });
    parts.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_change_is_put_down_to_who_made_it() {
        let parts = parts("甲\n\n乙\n\n丙", "甲一\n\n乙\n\n丙一", "甲\n\n乙二\n\n丙二\n");
        let changed = parts.iter().filter_map(|it| Some((it.changed_by?, &*it.mine, &*it.theirs)));
        let expected = [
            (Side::Mine, "甲一\n", "甲\n"),
            (Side::Theirs, "乙\n", "乙二\n"),
            (Side::Both, "丙一\n", "丙二\n"),
        ];
        assert_eq!(Vec::from_iter(changed), expected);
    }

    #[test]
    fn no_line_of_either_text_is_lost() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut text = || {
            let lines = (0..random.usize(..8)).map(|_| ["", "a", "b", "c"][random.usize(..4)]);
            Vec::from_iter(lines).join("\n")
        };
        for _ in 0..500 {
            let [ancestor, mine, theirs] = [text(), text(), text()];
            let sides = parts(&ancestor, &mine, &theirs).into_iter().map(|it| (it.mine, it.theirs));
            let joined: (String, String) = sides.collect();
            assert_eq!(joined, (normalize(&mine) + "\n", normalize(&theirs) + "\n"));
        }
    }
}
