//! Replacing words all through a book, and following a passage through the replacements.

use super::Span;
use super::mentions::Index;
use crate::text::fold_in_place;

pub struct Replacer {
    matcher: Matcher,
    replacements: Vec<String>,
}

enum Matcher {
    Exact(String),
    /// Each name with the index of its replacement, if it is to have one.
    Names(Index<Option<usize>>),
}

/// A text after its replacements.
pub struct Edited {
    pub text: String,
    /// Each replaced span of the old text, with its span in the new one.
    pub spans: Vec<(Span, Span)>,
}

impl Replacer {
    pub fn exact(find: &str, replacement: &str) -> Self {
        Self {
            matcher: Matcher::Exact(find.to_owned()),
            replacements: vec![replacement.to_owned()],
        }
    }

    /// Names are found as in any chapter, so that none is replaced inside one of `others`.
    pub fn names<'n>(
        renamed: &[(&'n str, &str)],
        others: impl IntoIterator<Item = &'n str>,
    ) -> Self {
        let own = renamed.iter().enumerate().map(|(index, (old, _))| (*old, Some(index)));
        Self {
            matcher: Matcher::Names(
                own.chain(others.into_iter().map(|name| (name, None))).collect(),
            ),
            replacements: renamed.iter().map(|(_, new)| (*new).to_owned()).collect(),
        }
    }

    /// Each place in `text` to replace, with what to put there.
    pub fn find(&self, text: &str) -> Vec<(Span, &str)> {
        let found: Vec<(Span, usize)> = match &self.matcher {
            Matcher::Exact(find) => {
                text.match_indices(find).map(|(at, _)| (at..at + find.len(), 0)).collect()
            }
            Matcher::Names(index) => {
                let names = index.find(text, &fold_in_place(text)).into_iter();
                names
                    .filter_map(|(span, meanings)| {
                        Some((span, meanings.into_iter().flatten().next()?))
                    })
                    .collect()
            }
        };
        found
            .into_iter()
            .filter_map(|(span, index)| Some((span, self.replacements.get(index)?.as_str())))
            .collect()
    }

    /// `None` if the text stays as it is.
    pub fn apply(&self, old: &str) -> Option<Edited> {
        let (mut text, mut spans, mut done) = (String::new(), Vec::new(), 0);
        for (span, replacement) in self.find(old) {
            text += &old[done..span.start];
            done = span.end;
            spans.push((span, text.len()..text.len() + replacement.len()));
            text += replacement;
        }
        text += &old[done..];
        (text != old).then_some(Edited { text, spans })
    }

    /// Returns whether that changed `text`.
    pub fn reword(&self, text: &mut String) -> bool {
        self.apply(text).map(|edited| *text = edited.text).is_some()
    }
}

impl Edited {
    /// What became of a passage of the old text. It takes in any replacement that it overlaps.
    pub fn passage(&self, old: &Span) -> &str {
        let moved = |at: usize, inside: fn(&Span) -> usize| match self.spans
            [..self.spans.partition_point(|(old, _)| old.start < at)]
            .last()
        {
            Some((old, new)) if at < old.end => inside(new),
            Some((old, new)) => new.end + (at - old.end),
            None => at,
        };
        self.text
            .get(moved(old.start, |new| new.start)..moved(old.end, |new| new.end))
            .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_replaced_in_any_script_but_not_inside_another() {
        let replacer = Replacer::names(&[("王林", "陆青崖"), ("Will", "Tom")], ["王林生"]);
        let edited = replacer.apply("王林生看着王林。Will will see Willow.").unwrap();
        assert_eq!(edited.text, "王林生看着陆青崖。Tom will see Willow.");
        assert_eq!(edited.passage(&(9..24)), "看着陆青崖。");
        assert_eq!(edited.passage(&(18..28)), "陆青崖。Tom");
    }
}
