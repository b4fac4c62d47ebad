//! The sections of the settings that the outline touches.

use std::collections::{BTreeMap, BTreeSet};

use super::present::Present;
use super::{BriefBuilder, Extract};
use crate::book::Result;
use crate::features::documents;
use crate::guide::Form;
use crate::msg;
use crate::prose::{Headings, Span, looks_ahead, mentions, sentences};
use crate::rules::Roster;
use crate::store::search::passages;
use crate::story::{DocumentKey, Origin};
use crate::text::{is_letter, name_key, numerals};

/// The headings of the world's setting under which it says what always holds.
const LAWS: [&str; 7] = ["一句话", "规矩", "规则", "法则", "铁律", "inonesentence", "rules"];
const MAX_SECTIONS: usize = 10;
/// Of one section; the rest is fetched.
const MAX_PASSAGES: usize = 2;

/// Why a section is wanted, the best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Heading,
    OuterHeading,
    /// It holds in every chapter, whatever the outline says.
    Law,
    RareWords,
}

struct Section<'t> {
    /// The setting's name and the headings above the body.
    path: Vec<&'t str>,
    body: Span,
}

impl BriefBuilder<'_> {
    /// Also returns a setting that had more than fits.
    pub fn sections(
        &self,
        related: &[(String, Span)],
        present: &mut Present,
    ) -> Result<(Vec<Extract>, Option<String>)> {
        let names = present.people.iter().map(|(name, _)| name.as_str());
        let about = names.chain([self.about]).collect::<Vec<_>>().join("\n");
        let (mut found, mut cut) = (Vec::new(), None);
        for info in self.db().settings()?.into_iter().filter(|info| info.origin != Origin::Template)
        {
            let DocumentKey::Setting(name) = &info.key else { continue };
            // The style section has the ground rules, and the spec tells how the book ends.
            if documents::is_style(self.book(), name)
                || Form::named(name).is_some_and(|form| Form::CHARTER.contains(&form))
            {
                continue;
            }
            let text = self.db().text(&info.key)?.unwrap_or_default();
            let related =
                related.iter().filter(|(setting, _)| setting == name).map(|(_, span)| span);
            let sections = sections(name, &text);
            let mut wanted = wanted(&sections, &about, &related.collect::<Vec<_>>());
            let is_law = |section: &&Section<'_>| {
                section
                    .path
                    .last()
                    .is_some_and(|heading| LAWS.contains(&name_key(&subject(heading)).as_str()))
            };
            let is_world = Form::named(name) == Some(Form::World);
            for law in sections.iter().filter(is_law).filter(|_| is_world) {
                wanted.retain(|(reason, section, _)| {
                    section.body != law.body || *reason < Reason::Law
                });
                if wanted.iter().all(|(_, section, _)| section.body != law.body) {
                    wanted.push((Reason::Law, law, law.body.clone()));
                }
            }
            wanted.sort_by_key(|(reason, ..)| *reason);
            for (reason, section, span) in wanted.into_iter().take(MAX_SECTIONS + 1) {
                let spans = passages(&text[span.clone()]);
                let end =
                    spans.iter().take(MAX_PASSAGES).map(|passage| passage.end).max().unwrap_or(0);
                if spans.len() > MAX_PASSAGES {
                    cut.get_or_insert_with(|| name.clone());
                }
                let shown =
                    self.snapshot.redactor.redact_part(name, &text, span.start..span.start + end);
                // What a setting plans for later chapters has not happened.
                let past = sentences(&shown).filter(|sentence| !looks_ahead(sentence, self.number));
                let (label, text) = (section.path.join(" › "), past.collect::<String>());
                let is_new = found.iter().all(|(_, _, _, other)| *other != text);
                if is_new && text.contains(is_letter) {
                    found.push((reason, name.clone(), label, text));
                }
            }
        }
        found.sort_by_key(|(reason, ..)| *reason);
        let cut = cut.or(found.get(MAX_SECTIONS).map(|(_, name, ..)| name.clone()));
        let extracts = found.into_iter().take(MAX_SECTIONS).map(|(_, name, label, text)| {
            let source = msg!("doc-setting", name = name).into();
            Extract { text: present.without_old_ranks(&source, &label, &text), label: label.into() }
        });
        Ok((extracts.collect(), cut))
    }
}

fn sections<'t>(name: &'t str, text: &'t str) -> Vec<Section<'t>> {
    let (mut headings, mut end) = (Headings::default(), 0);
    let mut sections = vec![Section { path: vec![name], body: 0..0 }];
    for line in text.split_inclusive('\n') {
        end += line.len();
        if headings.read(line) {
            sections.push(Section { path: headings.under(name), body: end..end });
        } else if let Some(section) = sections.last_mut() {
            section.body.end = end;
        }
    }
    sections.retain(|section| !text[section.body.clone()].trim().is_empty());
    sections
}

/// The sections under a heading that `about` has, and the `related` parts of the others.
fn wanted<'s>(
    sections: &'s [Section<'s>],
    about: &str,
    related: &[&Span],
) -> Vec<(Reason, &'s Section<'s>, Span)> {
    let headings: BTreeSet<&str> =
        sections.iter().flat_map(|section| section.path.iter().copied()).collect();
    let subjects: BTreeMap<&str, String> =
        headings.into_iter().map(|heading| (heading, subject(heading))).collect();
    let distinct: BTreeSet<&String> =
        subjects.values().filter(|subject| subject.chars().count() > 1).collect();
    let distinct: Vec<_> = distinct.into_iter().map(|subject| (subject.clone(), subject)).collect();
    let named: BTreeSet<&String> =
        mentions(about, &distinct).iter().filter_map(|mention| mention.person).collect();
    let is_named =
        |heading: &&str| subjects.get(heading).is_some_and(|subject| named.contains(subject));
    let mut wanted = Vec::new();
    for section in sections {
        let body = &section.body;
        match section.path.iter().rev().position(is_named) {
            Some(0) => wanted.push((Reason::Heading, section, body.clone())),
            Some(_) => wanted.push((Reason::OuterHeading, section, body.clone())),
            None => {
                let shared =
                    related.iter().map(|span| span.start.max(body.start)..span.end.min(body.end));
                wanted.extend(
                    shared
                        .filter(|span| !span.is_empty())
                        .map(|span| (Reason::RareWords, section, span)),
                );
            }
        }
    }
    wanted
}

/// What a heading is about: 青云宗 of "二、青云宗（正道）".
fn subject(heading: &str) -> String {
    let unnumbered = match heading.split_once(['、', '.', '．']) {
        Some((number, rest)) if numerals::number(number).is_some() => rest,
        _ => heading,
    };
    Roster::bare(unnumbered.trim_matches(|c| !is_letter(c))).to_lowercase()
}
