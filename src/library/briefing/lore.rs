//! The parts of the world that the outline touches.

use std::collections::BTreeSet;

use super::{Assignment, Extract, Stage};
use crate::library::{Result, TermView};
use crate::msg;
use crate::prose::{Meaning, Span, is_style_guide, mentions};
use crate::review::Roster;
use crate::search::passages;
use crate::story::{DocumentKey, EntityKind, List, Origin};
use crate::text::{Message, is_letter, numerals};

const MOST_RULES: u32 = 12;
const MOST_THINGS: usize = 10;
const MOST_SECTIONS: usize = 10;
/// Of one section; the rest is fetched.
const MOST_PASSAGES: usize = 2;

pub struct Lore {
    pub power_system: Vec<String>,
    pub rules: Vec<String>,
    /// Who has the things that the outline names, unless their card shows it.
    pub holders: Vec<Message>,
    pub terms: Vec<TermView>,
    pub sections: Vec<Extract>,
    pub is_cut: bool,
}

impl Assignment<'_> {
    /// `related` are the passages of settings that share rare words with the outline.
    pub(super) fn lore(&self, stage: &Stage, related: &[(String, Span)]) -> Result<Lore> {
        let mut rules = self.db().world_rules(self.reading.at, MOST_RULES + 1)?;
        let (mut sections, has_long_section) = self.sections(stage, related)?;
        let is_cut =
            has_long_section || rules.len() > MOST_RULES as usize || sections.len() > MOST_SECTIONS;
        rules.truncate(MOST_RULES as usize);
        sections.truncate(MOST_SECTIONS);
        Ok(Lore {
            power_system: self.roster.world.power_system.clone(),
            rules,
            holders: self.holders(stage)?,
            terms: self.terms()?,
            sections,
            is_cut,
        })
    }

    fn holders(&self, stage: &Stage) -> Result<Vec<Message>> {
        let (db, at) = (self.db(), self.reading.at);
        let items = self.scan.meanings().filter_map(|meaning| match meaning {
            Meaning::Item(index) => Some(&self.roster.items.get(index)?.0),
            _ => None,
        });
        let mut holders = Vec::new();
        for item in items.collect::<BTreeSet<_>>().into_iter().take(MOST_THINGS) {
            for who in db.last_taker(item, at)?.into_iter().filter(|who| !stage.ids.contains(who)) {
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
                ids.extend(self.db().identify(EntityKind::Term, &name, self.reading.at)?);
            }
        }
        let mut terms = Vec::new();
        for id in ids.into_iter().take(MOST_THINGS) {
            terms.extend(self.reading.term_views(Some(id))?);
        }
        terms.retain(|term| term.note.is_some());
        Ok(terms)
    }

    /// The sections whose heading the outline has, then the `related` ones; and whether any was cut.
    fn sections(&self, stage: &Stage, related: &[(String, Span)]) -> Result<(Vec<Extract>, bool)> {
        let names = stage.cast.iter().map(|card| card.name.as_str());
        let about = names.chain([self.about]).collect::<Vec<_>>().join("\n");
        let (mut named, mut others, mut is_cut) = (Vec::new(), Vec::new(), false);
        for info in self.db().settings()?.into_iter().filter(|info| info.origin != Origin::Template)
        {
            let DocumentKey::Setting(name) = &info.key else { continue };
            if is_style_guide(name, self.book().meta.language) {
                continue;
            }
            let text = self.db().text(&info.key)?.unwrap_or_default();
            let sections = sections(name, &text);
            let headings =
                sections.iter().zip(0..).map(|((heading, _), at)| (subject(heading), at));
            let headings: Vec<(String, usize)> =
                headings.filter(|(subject, _)| subject.chars().count() > 1).collect();
            let touched: BTreeSet<usize> =
                mentions(&about, &headings).into_iter().filter_map(|found| found.person).collect();
            for (at, (heading, body)) in sections.iter().enumerate() {
                let extract = |span: Span| {
                    let text = text.get(span).unwrap_or_default().trim();
                    let label = match heading == name {
                        true => name.clone(),
                        false => format!("{name} › {heading}"),
                    };
                    (!text.is_empty())
                        .then(|| Extract { label: label.into(), text: text.to_owned() })
                };
                if touched.contains(&at) {
                    let own = passages(&text[body.clone()]);
                    let end =
                        own.iter().take(MOST_PASSAGES).map(|span| span.end).max().unwrap_or(0);
                    is_cut |= own.len() > MOST_PASSAGES;
                    named.extend(extract(body.start..body.start + end));
                    continue;
                }
                let own = related.iter().filter(|(own, _)| own == name);
                let own = own.map(|(_, span)| span.start.max(body.start)..span.end.min(body.end));
                others.extend(own.filter_map(extract));
            }
        }
        named.extend(others);
        Ok((named, is_cut))
    }
}

/// Each heading that has a body, with that body. What comes before the first goes by `name`.
fn sections<'t>(name: &'t str, text: &'t str) -> Vec<(&'t str, Span)> {
    let (mut sections, mut end) = (vec![(name, 0..0)], 0);
    for line in text.split_inclusive('\n') {
        end += line.len();
        match sections.last_mut() {
            Some((_, body)) if !line.starts_with('#') => body.end = end,
            _ => sections.push((line.trim_start_matches('#').trim(), end..end)),
        }
    }
    sections.retain(|(_, body)| !text[body.clone()].trim().is_empty());
    sections
}

/// What a heading is about: 青云宗 of "二、青云宗（正道）".
fn subject(heading: &str) -> String {
    let unnumbered = match heading.split_once(['、', '.', '．']) {
        Some((number, rest)) if numerals::number(number).is_some() => rest,
        _ => heading,
    };
    Roster::bare(unnumbered.trim_matches(|c| !is_letter(c))).to_lowercase()
}
