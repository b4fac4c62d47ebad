//! The shorthand of the word lists.
//!
//! An underscore is a space, `{a,b}` gives each choice in turn, and `~` gives the regular forms of
//! an English verb or noun.

/// Every word that `entry` stands for.
pub fn expand(entry: &str) -> Vec<String> {
    if let Some((head, rest)) = entry.split_once('{')
        && let Some((choices, tail)) = rest.split_once('}')
    {
        let each = choices.split(',').map(|choice| format!("{head}{choice}{tail}"));
        return each.flat_map(|entry| expand(&entry)).collect();
    }
    let spaced = entry.replace('_', " ");
    let forms = match spaced.split_once('~') {
        Some((stem, tail)) => inflect(stem).into_iter().map(|form| form + tail).collect(),
        None => vec![spaced],
    };
    let curled = |form: &String| form.contains('\'').then(|| form.replace('\'', "’"));
    forms.iter().filter_map(curled).chain(forms.iter().cloned()).collect()
}

fn inflect(stem: &str) -> Vec<String> {
    let is_vowel = |c: char| "aeiou".contains(c);
    let mut letters = stem.chars().rev();
    let (last, before, third) = (letters.next(), letters.next(), letters.next());
    let cut = &stem[..stem.len() - last.map_or(0, char::len_utf8)];
    let endings = |base: &str, endings: &[&str]| -> Vec<String> {
        endings.iter().map(|ending| format!("{base}{ending}")).collect()
    };
    match last {
        Some('e') => endings(cut, &["e", "es", "ed", "ing"]),
        Some('y') if !before.is_some_and(is_vowel) => endings(cut, &["y", "ies", "ied", "ying"]),
        Some('s' | 'x' | 'h' | 'z') => endings(stem, &["", "s", "es", "ed", "ing"]),
        Some(last) if before.is_some_and(is_vowel) && !third.is_some_and(is_vowel) => {
            let doubled = endings(&format!("{stem}{last}"), &["ed", "ing"]);
            // "Stared" is no form of "star", but "opened" is one of "open".
            let is_short = stem.chars().filter(|&c| is_vowel(c)).count() == 1;
            let single = is_short && !"wy".contains(last);
            [endings(stem, if single { &["", "s"] } else { &["", "s", "ed", "ing"] }), doubled]
                .concat()
        }
        _ => endings(stem, &["", "s", "ed", "ing"]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn choices_and_forms_are_spelled_out() {
        assert_eq!(expand("{左,右}手{,指}"), ["左手", "左手指", "右手", "右手指"]);
        assert_eq!(expand("grip~"), ["grip", "grips", "gripped", "gripping"]);
        assert_eq!(expand("cry~_out"), ["cry out", "cries out", "cried out", "crying out"]);
        assert_eq!(expand("can't"), ["can’t", "can't"]);
    }
}
