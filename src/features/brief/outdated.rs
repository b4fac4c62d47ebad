//! Takes out of settings and cards the ranks that the story has left behind, and what they say twice.

use std::cmp::Ordering;

use super::present::{Present, dated};
use crate::features::query::CharacterView;
use crate::msg;
use crate::prose::sentences;
use crate::statements::Rank;
use crate::story::{ChapterName, Free};
use crate::text::{Argument, Message, is_letter, name_key};

/// Somebody's rank now.
#[derive(Clone)]
pub struct CurrentRank {
    /// Their own name first.
    pub names: Vec<String>,
    pub rank: Rank,
    /// As it is written.
    pub value: String,
    pub chapter: ChapterName,
}

impl CurrentRank {
    /// Says that `source` has `was`, and that this holds.
    pub fn against(&self, source: impl Into<Argument>, was: &str) -> Message {
        let (name, now) = (&self.names[0], dated(&self.value, &self.chapter));
        msg!("brief-outdated", source = source.into(), was = was, name = name, now = now)
    }

    fn is_named_in(&self, text: &str) -> bool {
        self.names.iter().any(|name| text.contains(name))
    }

    /// The rank in `sentence`, if it has only one and that is not this. A higher one is a plan.
    fn earlier_in<'s>(&self, sentence: &'s str) -> Option<&'s str> {
        let [rank] = &Rank::all_in(sentence)[..] else { return None };
        // 穿越初期 is spelled as a rank is, so one of no known order must be the whole of a field.
        let (before, after) = (sentence.get(..rank.span.start)?, sentence.get(rank.span.end..)?);
        let is_field = before.trim_end().ends_with([':', '：']) && !after.starts_with(is_letter);
        let is_earlier = rank.ladder == self.rank.ladder
            && rank.compare(&self.rank).map_or(is_field, Ordering::is_lt);
        sentence.get(rank.span.clone()).filter(|_| is_earlier)
    }
}

impl Present {
    /// `text` without the sentences that give somebody an earlier rank. A `label: value` line is about
    /// whomever `heading` names. Each person's first conflict is noted, as one with `source`.
    pub fn without_old_ranks(&mut self, source: &Argument, heading: &str, text: &str) -> String {
        let Self { ranks, conflicts, corrected, .. } = self;
        let is_current = |sentence: &&str| {
            let is_field = sentence.contains([':', '：']);
            let named = ranks.iter().find(|now| now.is_named_in(sentence));
            let owner =
                named.or_else(|| ranks.iter().find(|now| is_field && now.is_named_in(heading)));
            let Some((now, was)) = owner.and_then(|now| Some((now, now.earlier_in(sentence)?)))
            else {
                return true;
            };
            if corrected.insert(now.names[0].clone()) {
                conflicts.push(now.against(source.clone(), was));
            }
            false
        };
        sentences(text).filter(is_current).collect()
    }

    /// Takes off `card` the free fields that have an earlier rank, or only repeat another field.
    pub fn tidy(&mut self, card: &mut CharacterView) {
        if card.protagonist && ["主角", "protagonist"].contains(&name_key(&card.role).as_str()) {
            card.role.clear();
        }
        let source = msg!("brief-card-of", name = &card.name).into();
        let fields = [&card.role, &card.realm, &card.location, &card.condition];
        let mut shown = Vec::from_iter(fields.map(|value| name_key(value)));
        let mut is_current = |text: &str| {
            self.without_old_ranks(&source, &card.name, &format!(": {text}")).contains(is_letter)
        };
        card.abilities.retain(|ability| is_current(ability) && !shown.contains(&name_key(ability)));
        card.details.retain(|_, value| {
            let Free::Text(text) = value else { return true };
            let is_new = !shown.contains(&name_key(text));
            shown.push(name_key(text));
            is_new && is_current(text)
        });
    }
}
