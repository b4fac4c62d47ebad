//! Finds the names in a chapter from the way that it uses them, with no list of the book's people.
//!
//! One chapter gives only evidence. [`super::cast`] adds it up over the book.

mod chinese;
mod spelled;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::vocabulary::Vocabulary;
use crate::prose::{Class, Lexicon, Span, is_spaced, mentions, short_names};
use crate::story::TermKind;
use crate::text::{Language, fold_in_place, is_cjk};

/// Each candidate costs a pass over the chapter.
const MAX_CANDIDATES: usize = 200;

/// What a name's spelling alone says about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A surname and a given name.
    Full,
    /// A form of address: 赵叔, 老周, 小川, 王掌柜.
    Address,
    /// It ends as the name of a place, a sect or a kind of beast does.
    Place,
    Other,
}

impl Shape {
    fn is_personal(self) -> bool {
        matches!(self, Self::Full | Self::Address)
    }
}

/// How one chapter, or a whole book, uses a name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NameUse {
    /// As it is first written.
    pub name: String,
    pub mentions: u32,
    /// How often it does what only a person does, or is spoken to.
    pub acts: u32,
    /// How often it is used as a place or a thing is.
    pub as_thing: u32,
    /// How often "he" and "she" refer back to it.
    pub male: u32,
    pub female: u32,
    /// The name in the same chapter that it is another form of.
    pub short_for: Option<String>,
    /// The byte offset of its first mention in the chapter.
    pub offset: usize,
}

impl NameUse {
    pub fn shape(&self) -> Shape {
        let language = Language::guess(&self.name);
        match language.is_chinese() {
            true => chinese::shape(&fold_in_place(&self.name), Vocabulary::of(language)),
            false => Shape::Other,
        }
    }

    /// With the counts of another form of the same name added.
    pub fn with(self, form: &Self) -> Self {
        Self {
            mentions: self.mentions + form.mentions,
            acts: self.acts + form.acts,
            as_thing: self.as_thing + form.as_thing,
            male: self.male + form.male,
            female: self.female + form.female,
            ..self
        }
    }

    pub fn is_person(&self) -> bool {
        let Self { acts, mentions, as_thing, .. } = *self;
        match self.shape() {
            _ if is_clear(&self.name) => {
                (acts > 0 || mentions > 1) && (as_thing * 3 <= mentions || acts >= as_thing)
            }
            Shape::Full => acts * 15 >= mentions && acts > as_thing / 2 && mentions > 2,
            // A capital has already told it from a common word.
            _ if !self.name.starts_with(is_cjk) => {
                mentions > 1
                    && acts > 0
                    && (acts > 1 || mentions < 12)
                    && (as_thing * 8 <= mentions || acts > as_thing * 2)
            }
            Shape::Place => acts > 2 && acts * 4 >= mentions && acts > as_thing * 2,
            _ => acts > 1 && acts * 10 >= mentions && acts > as_thing * 2,
        }
    }

    /// Whether one chapter's use of it is enough to offer it as a new character.
    pub fn plays_a_part(&self) -> bool {
        let is_marked = match Language::guess(&self.name) {
            Language::English => self.as_thing == 0,
            Language::Japanese => true,
            _ => self.shape() == Shape::Full && self.name.chars().count() > 2,
        };
        self.acts > 0 && (is_marked || self.is_person())
    }

    pub fn gender(&self) -> Option<Class> {
        let clear = |votes: u32, others: u32| votes > 0 && votes >= others * 3;
        let by_pronouns = [
            (Class::Male, clear(self.male, self.female)),
            (Class::Female, clear(self.female, self.male)),
        ];
        by_pronouns.into_iter().find_map(|(gender, is_clear)| is_clear.then_some(gender))
    }
}

/// Whether it is surely a Chinese person's name, by its spelling alone.
fn is_clear(name: &str) -> bool {
    chinese::is_clear(&fold_in_place(name), Vocabulary::of(Language::Simplified))
}

/// Whether a folded text that stands where a subject does is spelled as a Chinese name is.
pub fn is_spelled_as_name(text: &str) -> bool {
    chinese::shape(text, Vocabulary::of(Language::Simplified)).is_personal()
}

/// What a Chinese name's ending says that it is, if it is no person.
pub fn kind_of_thing(name: &str) -> Option<TermKind> {
    let (name, words) = (fold_in_place(name), Vocabulary::of(Language::Simplified));
    let endings = [
        (&words.body.items, TermKind::Item),
        (&words.names.things, TermKind::Item),
        (&words.names.skills, TermKind::Skill),
        (&words.names.places, TermKind::Term),
    ];
    endings.into_iter().find_map(|(endings, kind)| endings.ends(&name).then_some(kind))
}

/// The names of a chapter, the most used first.
pub struct Found {
    pub names: Vec<NameUse>,
    /// For each name and gender, the first pronoun that refers back to it, and where that name starts.
    pub pronouns: BTreeMap<(String, Class), (usize, Span)>,
}

/// Each candidate's folded spelling, with how often it acts.
type Candidates<'t> = BTreeMap<&'t str, u32>;

pub fn find(text: &str, folded: &str, language: Language) -> Found {
    let (words, lexicon) = (Vocabulary::of(language), Lexicon::of(language));
    let candidates = match language.is_chinese() {
        true => chinese::candidates(folded, words, lexicon),
        false => spelled::candidates(text, folded, language),
    };
    let written = |name: &str| {
        let start = name.as_ptr().addr() - folded.as_ptr().addr();
        text[start..start + name.len()].to_owned()
    };
    let mut names: Vec<NameUse> = strongest(candidates)
        .map(|(name, acts)| NameUse { name: written(name), acts, ..NameUse::default() })
        .collect();
    let index: Vec<_> =
        names.iter().zip(0..).map(|(name, index)| (name.name.clone(), index)).collect();
    let found = mentions::<usize>(text, &index);
    for mention in &found {
        let Some(name) = mention.person.map(|index| &mut names[index]) else { continue };
        let (before, after) =
            (folded[..mention.span.start].trim_end_matches(' '), &folded[mention.span.end..]);
        name.offset = if name.mentions == 0 { mention.span.start } else { name.offset };
        name.mentions += 1;
        name.as_thing += u32::from(
            words.names.before_things.ends(before) || words.names.after_things.starts(after),
        );
    }
    let is_person: Vec<bool> = names.iter().map(NameUse::is_person).collect();
    let people: Vec<(usize, &Span)> = found
        .iter()
        .filter_map(|mention| {
            Some((mention.person.filter(|&index| is_person[index])?, &mention.span))
        })
        .collect();
    let mut pronouns = BTreeMap::new();
    for (at, &(index, span)) in people.iter().enumerate() {
        let end = people.get(at + 1).map_or(folded.len(), |(_, next)| next.start);
        let name = &mut names[index];
        if let Some((gender, pronoun)) = pronoun_after(folded, span, end, language) {
            *(if gender == Class::Male { &mut name.male } else { &mut name.female }) += 1;
            pronouns.entry((name.name.clone(), gender)).or_insert((span.start, pronoun));
        }
    }
    names.retain(|name| name.mentions > 0);
    names.sort_by_key(|name| Reverse(name.mentions));
    link_short_forms(&mut names, language);
    names.retain(|name| {
        name.acts > 0
            || name.short_for.is_some()
            || name.shape() != Shape::Other
            || !language.is_chinese()
    });
    Found { names, pronouns }
}

fn strongest(candidates: Candidates<'_>) -> impl Iterator<Item = (&str, u32)> {
    let mut candidates = Vec::from_iter(candidates);
    candidates.sort_by_key(|(_, acts)| Reverse(*acts));
    candidates.into_iter().take(MAX_CANDIDATES)
}

/// The "he" or "she" that opens the next sentence of narration, where `name` opens this one and
/// nobody else comes between.
fn pronoun_after(
    folded: &str,
    name: &Span,
    end: usize,
    language: Language,
) -> Option<(Class, Span)> {
    const STOPS: [char; 4] = ['。', '.', '！', '!'];
    let (words, lexicon) = (Vocabulary::of(language), Lexicon::of(language));
    let before = folded[..name.start].trim_end_matches([' ', '\u{3000}']);
    if !(before.is_empty() || before.ends_with(STOPS) || before.ends_with('\n')) {
        return None;
    }
    let rest = &folded[name.end..end];
    let (sentence, next) = rest.split_once(STOPS)?;
    let starts = sentence.char_indices().filter(|&(at, _)| !sentence[..at].ends_with(is_spaced));
    let mut others = starts.filter_map(|(at, _)| lexicon.longest(&sentence[at..]));
    // English repeats its subject as "he" within a sentence, where the others leave it out.
    let somebody_else = match language {
        Language::English => Class::Person.into(),
        _ => Class::Person | Class::Nominative,
    };
    let has_other = sentence.starts_with(['的', '\'', '’'])
        || sentence.contains(['“', '「', '"', '\n'])
        || (sentence.len() > 400)
        || others.any(|(_, word)| !word.is_disjoint(somebody_else));
    let next = next.trim_start();
    let (after, &is_male) = words.names.pronouns.strip_first(next).filter(|_| !has_other)?;
    let gender = if is_male { Class::Male } else { Class::Female };
    (!after.starts_with('们')).then_some((gender, end - next.len()..end - after.len()))
}

/// Points each short form at the one full name of the chapter that it fits.
fn link_short_forms(names: &mut [NameUse], language: Language) {
    let words = Vocabulary::of(language);
    let full: Vec<NameUse> =
        names.iter().filter(|name| name.is_person() || name.name.contains(' ')).cloned().collect();
    // The Corda of "the Corda house" is not Maret Corda.
    for name in names.iter_mut().filter(|name| name.as_thing * 4 <= name.mentions) {
        let mut fitting = full.iter().filter(|full| {
            full.name != name.name
                && (short_names(&full.name, language).contains(&name.name.as_str())
                    || (language.is_chinese() && chinese::is_addressed_as(full, name, words)))
        });
        if let (Some(full), None) = (fitting.next(), fitting.next()) {
            name.short_for = Some(full.name.clone());
        }
    }
}

/// The people of a chapter with their forms added up, the most used first, and each form with the
/// index of its person.
pub fn people(names: &[NameUse]) -> (Vec<NameUse>, Vec<(&str, usize)>) {
    let mut people: Vec<NameUse> = Vec::new();
    for full in names.iter().filter(|name| name.short_for.is_none()) {
        let forms = names.iter().filter(|name| name.short_for.as_ref() == Some(&full.name));
        let mut person = forms.clone().fold(full.clone(), |person, form| person.with(form));
        // English calls somebody by one part of their name, and by the whole only now and then.
        if let Some(usual) = forms.clone().next().filter(|_| full.name.contains(' ')) {
            person.short_for = Some(std::mem::replace(&mut person.name, usual.name.clone()));
        }
        // One chapter has little evidence, and a wrong guess here only gives a thing a statement.
        let may_be = person.shape().is_personal() && (person.acts > 0 || is_clear(&person.name));
        let has_capital = !person.name.starts_with(is_cjk) && person.as_thing == 0;
        people.extend((person.is_person() || may_be || has_capital).then_some(person));
    }
    people.sort_by_key(|person| Reverse(person.mentions));
    let person_of = |name: &NameUse| {
        let full = name.short_for.as_ref().unwrap_or(&name.name);
        people.iter().position(|person| person.short_for.as_ref().unwrap_or(&person.name) == full)
    };
    let forms =
        names.iter().filter_map(|name| Some((name.name.as_str(), person_of(name)?))).collect();
    (people, forms)
}
