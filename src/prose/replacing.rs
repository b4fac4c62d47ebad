//! Replaces words throughout a book, and maps old passages to their new text.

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
        let targets = renamed.iter().enumerate().map(|(index, (old, _))| (*old, Some(index)));
        let others = others.into_iter().map(|name| (name, None));
        Self {
            matcher: Matcher::Names(targets.chain(others).collect()),
            replacements: renamed.iter().map(|(_, new)| (*new).to_owned()).collect(),
        }
    }

    /// Each place in `text` to replace, with what to put there.
    pub fn find(&self, text: &str) -> Vec<(Span, &str)> {
        let replacement = |index: usize| self.replacements[index].as_str();
        match &self.matcher {
            Matcher::Exact(find) => {
                let places = text.match_indices(find);
                places.map(|(at, _)| (at..at + find.len(), replacement(0))).collect()
            }
            Matcher::Names(index) => {
                let target = |(span, meanings): (Span, Vec<Option<usize>>)| {
                    Some((span, replacement(meanings.into_iter().flatten().next()?)))
                };
                index.find(text, &fold_in_place(text)).into_iter().filter_map(target).collect()
            }
        }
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

    /// Applies the replacements in place, and returns whether `text` changed.
    pub fn reword(&self, text: &mut String) -> bool {
        self.apply(text).map(|edited| *text = edited.text).is_some()
    }
}

impl Edited {
    /// The new text of an old passage, widened to include any replacement that it overlaps.
    pub fn passage(&self, old: &Span) -> &str {
        // `inside` gives the new offset for one that lies within a replacement.
        let moved = |at: usize, inside: fn(&Span) -> usize| {
            let before = self.spans.partition_point(|(old, _)| old.start < at);
            match self.spans[..before].last() {
                Some((old, new)) if at < old.end => inside(new),
                Some((old, new)) => new.end + (at - old.end),
                None => at,
            }
        };
        let span = moved(old.start, |new| new.start)..moved(old.end, |new| new.end);
        self.text.get(span).unwrap_or_default()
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
