//! Telling a thing that anyone may have from one of a kind.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::text::{fold, is_cjk};

static COMMON: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let lines = include_str!("common_items.txt").lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).map(fold).collect()
});

const ARTICLES: [&str; 8] = ["a", "an", "some", "two", "three", "several", "many", "spare"];
const NUMERALS: &str = "一二两三四五六七八九十百千几数半0123456789";
const CLASSIFIERS: &str = "把柄支枚块张瓶袋包件个只根条本颗粒盏套副匹两壶捆卷";

/// Whether two people can each have `item`: 长剑, 三枚铜钱, a torch.
pub fn is_common_item(item: &str) -> bool {
    let item = fold(item);
    if item.chars().any(is_cjk) {
        let uncounted = item.trim_start_matches(|c| NUMERALS.contains(c));
        let bare = uncounted.strip_prefix(|c| CLASSIFIERS.contains(c)).unwrap_or(uncounted);
        let bare = bare.trim_end_matches(|c: char| c.is_ascii_digit() || " x×*()".contains(c));
        return COMMON.contains(&item) || COMMON.contains(bare);
    }
    match item.split_whitespace().collect::<Vec<_>>()[..] {
        [first, _, ..] if ARTICLES.contains(&first) || first.parse::<u32>().is_ok() => true,
        [noun] | ["his" | "her" | "their", noun] => {
            COMMON.contains(noun) || noun.strip_suffix('s').is_some_and(|one| COMMON.contains(one))
        }
        [first, second] => COMMON.contains(&format!("{first}_{second}")),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_things_and_named_ones() {
        for item in
            ["长剑", "長劍", "一把匕首", "三枚铜钱", "灵石×20", "a torch", "Rope", "iron sword"]
        {
            assert!(is_common_item(item), "{item}");
        }
        for item in ["青霜剑", "一线天", "半块玉佩", "the Ember Key", "Dawnbreaker", "jade seal"]
        {
            assert!(!is_common_item(item), "{item}");
        }
    }
}
