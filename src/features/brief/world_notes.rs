//! The parts of the world that the outline touches.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::cast::Cast;
use super::present::Present;
use super::{BriefBuilder, Extract};
use crate::book::Result;
use crate::features::query::TermView;
use crate::msg;
use crate::prose::{Meaning, Span};
use crate::store::search::Analyzer;
use crate::story::{EntityKind, List};
use crate::text::Message;

/// A world with more rules than this has only those shown that bear on the chapter.
const MAX_RULES: usize = 12;
const MAX_RULES_COMPARED: u32 = 300;
/// Of items and of terms. An outline that names more is a list, and not a scene.
const MAX_THINGS: usize = 40;

pub struct WorldNotes {
    pub power_system: Vec<String>,
    pub rules: Vec<String>,
    /// Who has the things that the outline names, unless their card shows it.
    pub holders: Vec<Message>,
    pub terms: Vec<TermView>,
    pub has_more_rules: bool,
    pub sections: Vec<Extract>,
    /// A setting with more on the outline's subjects than `sections` has.
    pub cut_setting: Option<String>,
}

impl BriefBuilder<'_> {
    /// `related` are the passages of settings that share rare words with the outline.
    pub fn world_notes(
        &self,
        cast: &Cast,
        related: &[(String, Span)],
        present: &mut Present,
    ) -> Result<WorldNotes> {
        let mut rules = self.db().world_rules(self.snapshot.at, MAX_RULES_COMPARED)?;
        let has_more_rules = rules.len() > MAX_RULES;
        if has_more_rules {
            rules = self.nearest_rules(rules);
        }
        let (sections, cut_setting) = self.sections(related, present)?;
        let mut terms = self.terms()?;
        for term in &mut terms {
            let source = (&term.name).into();
            term.note = term.note.take().map(|note| present.without_old_ranks(&source, "", &note));
        }
        Ok(WorldNotes {
            power_system: self.roster.world.power_system.clone(),
            rules,
            holders: self.holders(cast)?,
            terms,
            has_more_rules,
            sections,
            cut_setting,
        })
    }

    /// Those that share words with the outline which few other rules have, the most first.
    fn nearest_rules(&self, rules: Vec<String>) -> Vec<String> {
        let words_of = |text: &str| {
            let mut words = BTreeSet::new();
            Analyzer { exact_script: false }.terms(text, |term| {
                words.extend((term.is_pair || term.text.len() > 4).then(|| term.text.to_owned()));
            });
            words
        };
        let about = words_of(self.about);
        let shared = Vec::from_iter(rules.iter().map(|rule| &words_of(rule) & &about));
        let is_rare =
            |word: &&String| shared.iter().filter(|rule| rule.contains(*word)).count() <= 3;
        let counts = shared.iter().map(|words| words.iter().filter(is_rare).count());
        let mut nearest = Vec::from_iter(counts.zip(rules).filter(|(count, _)| *count > 0));
        nearest.sort_by_key(|(count, _)| Reverse(*count));
        nearest.into_iter().take(MAX_RULES / 2).map(|(_, rule)| rule).collect()
    }

    fn holders(&self, cast: &Cast) -> Result<Vec<Message>> {
        let (db, at) = (self.db(), self.snapshot.at);
        let items = self.scan.meanings().filter_map(|meaning| match meaning {
            Meaning::Item(index) => Some(&self.roster.items.get(index)?.0),
            _ => None,
        });
        let mut holders = Vec::new();
        for item in items.collect::<BTreeSet<_>>().into_iter().take(MAX_THINGS) {
            for who in db.last_taker(item, at)?.into_iter().filter(|who| !cast.ids.contains(who)) {
                let card = db.card(who, at)?.filter(|card| card.has(List::Items, item));
                if let Some(since) = card.as_ref().and_then(|card| card.gained(item)) {
                    let (name, chapter) = (db.name(who)?, &since.chapter);
                    holders.push(msg!("brief-holder", item = item, name = name, chapter = chapter));
                }
            }
        }
        Ok(holders)
    }

    /// Those with a note; a bare name tells the writer nothing new.
    fn terms(&self) -> Result<Vec<TermView>> {
        let things = self.scan.mentions().iter().filter(|(_, meaning)| meaning.person().is_none());
        let spellings: BTreeSet<&str> = things.map(|(span, _)| &self.about[span.clone()]).collect();
        let mut ids = BTreeSet::new();
        for spelling in spellings {
            // The ledger may have an article that prose drops.
            for name in [spelling.to_owned(), format!("the {spelling}")] {
                ids.extend(self.db().identify(EntityKind::Term, &name, self.snapshot.at)?);
            }
        }
        let mut terms = Vec::new();
        for id in ids.into_iter().take(MAX_THINGS) {
            terms.extend(self.snapshot.term_views(Some(id))?);
        }
        terms.retain(|term| term.note.is_some());
        Ok(terms)
    }
}
