//! Suggests known names that are similar to an unknown one.

use super::name_key;

/// Up to three of `known` that `name` may have been meant as, the closest first.
pub fn near_matches<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    matches_above(0.5, name, known)
}

/// A stricter [`near_matches`], for a name that is probably meant to be new.
pub fn close_matches<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    matches_above(0.8, name, known)
}

fn matches_above<'a>(
    min_score: f64,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Vec<&'a str> {
    let compared = |text: &str| name_key(text).chars().take(64).collect::<String>();
    let key = compared(name);
    let mut scored: Vec<(f64, &str)> = known
        .into_iter()
        .filter_map(|candidate| {
            let other = compared(candidate);
            let score = strsim::normalized_levenshtein(&key, &other);
            (score >= min_score || other.contains(&key) || key.contains(&other))
                .then_some((score, candidate))
        })
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(3).map(|(_, name)| name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_matches_are_ranked_and_strangers_left_out() {
        assert_eq!(near_matches("玉佩之迷", ["城主", "玉佩", "玉佩之谜"]), ["玉佩之谜", "玉佩"]);
    }
}
