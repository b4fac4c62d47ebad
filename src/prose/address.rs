//! Finds the forms of address that are made from a name: 老孙, 孙掌柜, 砚儿, Mr. Voss, 田中さん.

use super::Span;
use super::lexicon::{Class, Lexicon, Pattern, is_spaced};
use super::names::{Scan, short_names};
use crate::text::{Language, fold_in_place, is_cjk, is_kana};

/// In bytes. No prefix or title is longer.
const MAX_PREFIX_LEN: usize = 24;

/// The parts of an old name that its new one does not have.
pub struct OldName {
    /// The longest first.
    stems: Vec<Stem>,
    lexicon: &'static Lexicon,
}

struct Stem {
    folded: String,
    kind: StemKind,
}

#[derive(Clone, Copy, PartialEq)]
enum StemKind {
    /// It names the person with nothing added.
    Whole,
    Surname,
    /// A character of a given name, which is most often part of some other word.
    Character,
}

impl OldName {
    pub fn new(old: &str, new: &str, language: Language) -> Self {
        let (lexicon, new) = (Lexicon::of(language), fold_in_place(new));
        let parts = old.split([' ', '·', '・', '•', '＝']);
        let mut stems: Vec<_> = match parts.clone().nth(1) {
            None if old.starts_with(is_cjk) => unspaced_stems(&fold_in_place(old), language),
            None => Vec::new(),
            Some(_) => {
                let usable = short_names(old, language);
                let kind =
                    |part| if usable.contains(&part) { StemKind::Whole } else { StemKind::Surname };
                let is_title = |stem: &Stem| lexicon.classes(&stem.folded).contains(Class::Title);
                let names =
                    parts.filter(|part| !part.is_empty() && !part.starts_with(char::is_lowercase));
                let stems =
                    names.map(|part| Stem { folded: fold_in_place(part), kind: kind(part) });
                stems.filter(|stem| !is_title(stem)).collect()
            }
        };
        stems.retain(|Stem { folded, kind }| match kind {
            _ if folded.starts_with(is_spaced) => new.split(' ').all(|part| part != folded),
            StemKind::Surname if language.is_chinese() => !new.starts_with(folded),
            _ => !new.contains(folded),
        });
        stems.sort_by_key(|stem| std::cmp::Reverse(stem.folded.len()));
        Self { stems, lexicon }
    }

    pub fn is_empty(&self) -> bool {
        self.stems.is_empty()
    }

    /// Each use of a form of address, outside the names that `scan` has found.
    pub fn forms_in<'t>(&self, scan: &Scan<'t, ()>) -> Vec<&'t str> {
        let mut taken = vec![false; scan.text.len()];
        for (span, _) in &scan.names {
            taken[span.clone()].fill(true);
        }
        let mut forms = Vec::new();
        for stem in &self.stems {
            for (at, _) in scan.folded.match_indices(&stem.folded) {
                let span = at..at + stem.folded.len();
                let is_free = !taken[span.clone()].contains(&true);
                if is_free && let Some(form) = self.form_at(scan, span, stem) {
                    taken[form.clone()].fill(true);
                    forms.extend(scan.text.get(form));
                }
            }
        }
        forms
    }

    fn form_at(&self, scan: &Scan<'_, ()>, span: Span, stem: &Stem) -> Option<Span> {
        let (before, after) = (&scan.folded[..span.start], &scan.folded[span.end..]);
        let before =
            &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_PREFIX_LEN))..];
        let (prefix, suffix) = if stem.folded.starts_with(is_spaced) {
            let is_name = scan.text.get(span.clone())?.starts_with(char::is_uppercase);
            if !is_name || before.ends_with(is_spaced) || after.starts_with(is_spaced) {
                return None;
            }
            (self.title_length(before), 0)
        } else {
            let prefix = match_length(self.lexicon, Pattern::AddressPrefix, before);
            (prefix, self.suffix_length(after, stem))
        };
        let form = span.start - prefix..span.end + suffix;
        // 小心 is a word, even in a book about 沈心.
        let classes = self.lexicon.classes(&scan.folded[form.clone()]);
        (stem.kind == StemKind::Whole || (form != span && classes.is_empty())).then_some(form)
    }

    /// The length of the title that `before` ends in, with its space.
    fn title_length(&self, before: &str) -> usize {
        let word = before
            .strip_suffix(' ')
            .and_then(|before| before.rsplit(|c| !is_spaced(c) && c != '.').next());
        let title = word.filter(|word| self.lexicon.classes(word).contains(Class::Title));
        title.map_or(0, |title| title.len() + 1)
    }

    /// The length of the title or suffix that starts `after`.
    fn suffix_length(&self, after: &str, stem: &Stem) -> usize {
        let is_surname = stem.kind == StemKind::Surname;
        let word = self.lexicon.longest(after);
        let title = word.filter(|(length, classes)| {
            let is_noun =
                classes.contains(Class::Person) && after[..*length].chars().nth(1).is_some();
            classes.contains(Class::Title)
                || (is_surname && is_noun && !classes.contains(Class::Crowd))
        });
        let pattern = if is_surname { Pattern::SurnameSuffix } else { Pattern::GivenNameSuffix };
        let doubled = (stem.kind == StemKind::Character && after.starts_with(&stem.folded))
            .then_some(stem.folded.len());
        let listed = match_length(self.lexicon, pattern, after);
        // The 总 of 孙总是 belongs to the word after it.
        let listed = Some(listed).filter(|listed| word.is_none_or(|(length, _)| length <= *listed));
        title.map(|(length, _)| length).max(listed).max(doubled).unwrap_or(0)
    }
}

/// The stems of a name that is written without a space.
fn unspaced_stems(name: &str, language: Language) -> Vec<Stem> {
    let lexicon = Lexicon::of(language);
    let stem = |folded: &str, kind| Stem { folded: folded.to_owned(), kind };
    let cuts = name.char_indices().skip(1).map(|(at, _)| name.split_at(at));
    if !language.is_chinese() {
        // Nothing says where a Japanese family name ends, but two characters are the rule.
        let halves = cuts.zip(1..).filter(|((family, _), _)| !family.contains(is_kana));
        let stems = halves.flat_map(|((family, given), length)| {
            [family, given].map(|half| match half.chars().nth(1) {
                Some(_) if length == 2 => stem(half, StemKind::Whole),
                _ => stem(half, StemKind::Surname),
            })
        });
        return stems.collect();
    }
    let is_prefix = |first| match_length(lexicon, Pattern::AddressPrefix, first) > 0;
    let prefix = cuts.clone().next().filter(|(first, _)| is_prefix(first));
    if let Some((_, rest)) = prefix.filter(|(_, rest)| rest.chars().nth(1).is_none()) {
        let is_surname = lexicon.classes(rest).contains(Class::Surname);
        return vec![stem(rest, if is_surname { StemKind::Surname } else { StemKind::Character })];
    }
    let compound =
        cuts.clone().nth(1).filter(|(family, _)| lexicon.classes(family).contains(Class::Surname));
    let Some((family, given)) = compound.or(cuts.clone().next()) else { return Vec::new() };
    let mut stems = Vec::from_iter(prefix.is_none().then(|| stem(family, StemKind::Surname)));
    let is_title = lexicon.classes(given).contains(Class::Person)
        || match_length(lexicon, Pattern::SurnameSuffix, given) == given.len();
    if !is_title {
        stems.extend(given.chars().nth(1).map(|_| stem(given, StemKind::Whole)));
        stems.extend(given.chars().map(|c| stem(&c.to_string(), StemKind::Character)));
    }
    stems
}

/// The length of the match of a pattern that is anchored to one end of `text`.
fn match_length(lexicon: &Lexicon, pattern: Pattern, text: &str) -> usize {
    lexicon.pattern(pattern).and_then(|pattern| pattern.find(text)).map_or(0, |found| found.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prose::{Meaning, Names};

    fn forms(old: &str, new: &str, others: &[&str], text: &str) -> String {
        let language = Language::guess(text);
        let names = Names::new(language, others.iter().map(|name| (*name, Meaning::Term)));
        let mut forms = OldName::new(old, new, language).forms_in(&names.scan(text));
        forms.sort_by_key(|form| text.find(form));
        forms.join("|")
    }

    #[test]
    fn forms_are_made_of_a_surname_or_a_given_name() {
        let text = "孙伯笑了，老孙就是孙掌柜。孙三爷的子孙不认孙小美，德福也不认。";
        assert_eq!(forms("孙德福", "李安", &["孙小美"], text), "孙伯|老孙|孙掌柜|孙三爷|德福");
        assert_eq!(forms("孙德福", "孙安", &[], text), "德福");
        assert_eq!(forms("孙伯", "李伯", &[], "老伯就是老孙。"), "老孙");
        let text = "小硯、阿硯和硯兒都是沈師兄，他在硯臺邊寫字。";
        assert_eq!(forms("沈砚", "陆青", &[], text), "小硯|阿硯|硯兒|沈師兄");
        assert_eq!(forms("欧阳锋", "陆青", &[], "欧阳先生，锋哥来了。"), "欧阳先生|锋哥");
    }

    #[test]
    fn forms_are_made_of_a_title_and_a_part_of_the_name() {
        let text = "Mr. Voss bowed to Edric Voss. “Captain Voss,” said Vossler. Voss left.";
        let found = forms("Aldo Voss", "Aldo Kane", &["Edric Voss"], text);
        assert_eq!(found, "Mr. Voss|Voss|Captain Voss");
        let text = "田中さんは太郎くんと中を見た。";
        assert_eq!(forms("田中太郎", "鈴木一", &[], text), "田中さん|太郎くん");
    }
}
