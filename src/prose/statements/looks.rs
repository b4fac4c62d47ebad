//! The colour of somebody's eyes or hair, and their age.

use std::ops::RangeInclusive;

use enumset::enum_set;

use crate::prose::Class::*;
use crate::prose::{Certainty, Classes, Document, Tokens, Who, Word};
use crate::text::numerals;

const COLOURS: Classes =
    enum_set!(Black | Brown | Red | Gold | Green | Blue | Purple | Grey | White | Pink);

impl<P: Copy> Document<'_, P> {
    /// Every colour that it names. A word between two, such as hazel, gives both.
    pub fn colours(&self) -> Classes {
        self.classes() & COLOURS
    }
}

impl<P: Copy + PartialEq> Word<'_, P> {
    /// The permanent colours that the sentence gives this noun, before or after it.
    pub fn colours(self) -> Classes {
        // In 头发被雪盖成了白色, the colour is the snow's.
        let is_covered =
            self.language().is_chinese() && !self.is(COLOURS) && self.after().has(Passive);
        let is_sore = self.is(Eye) && self.after().has(Sore);
        let is_tinted = self.sentence().has(Tint);
        let is_lit = self.earlier_in_sentence().any(|word| word.is(Tint) && !word.is(Tress));
        if is_lit || is_sore {
            return Classes::empty();
        }
        let nouns = Body | Pocket | Person | Pronoun;
        let grammar = Preposition | And | Particle | Topic | Agent | Aspect | Determiner;
        let describes = |word: &Self| {
            word.name.is_none()
                && !word.is(nouns | grammar)
                && !(word.is(Verb) && word.precedes(Body))
        };
        let before = self.before().take(5).take_while(|word| word.is(COLOURS) || describes(word));

        let ends_predicate = Preposition | Locative | Act | Simile | Of | Pocket | Body;
        let has_predicate =
            !is_covered && (self.language().is_chinese() || self.precedes(Copula | Topic | Agent));
        let predicate = self.after().take(7).take_while(|word| {
            has_predicate && (word.is(COLOURS) || (word.who.is_none() && !word.is(ends_predicate)))
        });

        // "His hair, black as a crow" and "her braid, which was black".
        let has_aside = self.is_english() && self.after().next().is_none();
        let aside = self.later_in_sentence().skip(1).take(5).take_while(|word| {
            has_aside && (word.is(COLOURS | Copula | Adverb | Which) || word.is_unknown())
        });

        let stated = predicate.chain(aside).filter(|word| !word.clause().has(Tint));
        let words = std::iter::once(self).chain(before).chain(stated);
        let colours: Classes = words
            .filter(|word| word.mood == self.mood)
            .flat_map(|word| word.classes & COLOURS)
            .collect();
        match (is_tinted, self.clause().has(Tress)) {
            // Tears, light and snow turn nothing green.
            (true, _) => colours - Grey - White - Gold - Red,
            (false, true) => colours - Grey - White,
            (false, false) => colours,
        }
    }

    /// The ages that this number allows: 十五六 is 15 or 16, and 二十多 goes up to 29.
    pub fn years(self) -> Option<RangeInclusive<u32>> {
        let text = self.folded();
        let value = |text: &str| {
            numerals::counted(text)
                .filter(|years| (1.0..1e5).contains(years))
                .map(|years| years as u32)
        };
        let (cut, _) = text.char_indices().next_back()?;
        let exact = value(text)
            .map(|years| years..=years)
            .or_else(|| value(&text[..cut]).map(|years| years..=years + 1))?;
        let is_rough = self.follows(Roughly) || self.after().take(2).has(Roughly);
        Some(if is_rough { exact.start().saturating_sub(3)..=exact.end() + 9 } else { exact })
    }

    /// The person whose present age this number gives.
    pub fn age_owner(self) -> Option<Who<P>> {
        let (clause, unit) = (self.clause(), self.after().take(2).first_of(Age));
        let is_announced = self.before().take(3).has(Aged);
        if clause.has(OtherAge) {
            return None;
        }
        // 十二岁的苏晚, but not the 少年 of 他是个十二岁的少年.
        let described = unit.or(is_announced.then_some(self)).and_then(Self::described);
        if let Some(person) =
            described.filter(|person| person.is_named_person() || !self.since_subject().has(Copula))
        {
            return person.who;
        }
        let is_alone = unit.unwrap_or(self).after().next().is_none();
        let is_years = unit.is_some()
            || (self.is_english() && self.years().is_some_and(|years| *years.start() > 12));
        if let Some(who) = self.apposed_to().filter(|_| is_alone && is_years) {
            return Some(who);
        }
        let closing = Aspect | Copula | Roughly | And;
        let is_age = match unit {
            Some(unit) => unit.after().next().is_none_or(|next| {
                // 十八岁便做了校尉 is then, and 有个五岁的孩子 is another's.
                let is_other =
                    (next.is(Turn) && next.is(Adverb)) || (next.is(Of) && self.before().has(Has));
                next.is(closing | Of | Person | Ranked | Closes | Adverb | Leader) && !is_other
            }),
            None if is_announced => self.after().all(|next| next.is(closing)),
            None => self.is_bare_age(),
        };
        let linking =
            Copula | Adverb | Determiner | Closes | Leader | Turn | Topic | Roughly | Aspect | At;
        let is_loose = is_announced || self.is_japanese();
        let is_linked = self.since_subject().all(|word| {
            word.is(linking) || (is_loose && word.who.is_none() && (is_announced || !word.is(Verb)))
        });
        // An age that is a whole clause may be anybody's, unless its sentence names them.
        let is_anchored = |who: &Who<P>| {
            self.before().next().is_some() || matches!(who, Who::Known(_, Certainty::Named))
        };
        clause
            .subject
            .or(clause.topic.filter(|_| is_announced))
            .filter(|who| is_age && is_linked && is_anchored(who))
    }

    /// "She was nineteen", and "At forty, Ash", but not "At nine, Ash".
    fn is_bare_age(self) -> bool {
        let is_fronted = self.follows(At)
            && self.before().count() == 1
            && self.years().is_some_and(|years| *years.start() > 12);
        let ends = self.after().next().is_none_or(|next| next.is(And | Closes));
        self.is_english() && ends && (self.follows(Copula | Adverb) || is_fronted)
    }
}
