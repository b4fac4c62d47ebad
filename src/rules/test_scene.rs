//! A small chapter for the rules' tests.

use std::collections::BTreeMap;

use super::*;
use crate::prose::{Fingerprints, Length, Locator};
use crate::story::{
    Attribute, Canon, ChapterHead, ChapterName, Claim, Evidence, Fact, FactId, Options, PlacedFact,
    Position,
};
use crate::text::Language;

#[derive(Default)]
pub struct Scene {
    names: BTreeMap<EntityId, String>,
    earlier: Vec<PlacedFact>,
    facts: Vec<Fact>,
    number: u32,
    pub head: ChapterHead,
    pub background: Background,
    pub options: Options,
}

pub const FIRST: EntityId = EntityId(1);
pub const SECOND: EntityId = EntityId(2);
pub const THIRD: EntityId = EntityId(3);

fn fact(id: usize, claim: Claim, evidence: &str) -> Fact {
    let evidence = (!evidence.is_empty()).then(|| Evidence {
        quote: evidence.to_owned(),
        at: None,
        near: None,
    });
    Fact { id: FactId(id as u32), claim, evidence, reason: None, early: false }
}

pub fn attribute(character: EntityId, attribute: Attribute, value: &str) -> Claim {
    Claim::Attribute { character, attribute, value: value.to_owned() }
}

impl Scene {
    /// The names get the ids [`FIRST`], [`SECOND`] and so on. One in brackets is no person's.
    pub fn with(names: &[&str]) -> Self {
        let names = names.iter().zip(1..).map(|(name, id)| (EntityId(id), (*name).to_owned()));
        Self { names: names.collect(), number: 1, ..Self::default() }
    }

    pub fn earlier(self, claim: Claim) -> Self {
        self.in_chapter(0, claim)
    }

    pub fn in_chapter(mut self, number: u32, claim: Claim) -> Self {
        let fact = fact(self.earlier.len(), claim, "");
        self.earlier.push(PlacedFact {
            chapter: ChapterName::Number(number),
            position: Position(number.into()),
            fact,
        });
        self
    }

    /// An empty `evidence` is none.
    pub fn declare(mut self, claim: Claim, evidence: &str) -> Self {
        self.facts.push(fact(self.facts.len(), claim, evidence));
        self
    }

    pub fn with_reason(mut self) -> Self {
        self.facts.last_mut().unwrap().reason = Some("a reason".to_owned());
        self
    }

    pub fn numbered(self, number: u32) -> Self {
        Self { number, ..self }
    }

    /// Adds a chapter before those that it has.
    pub fn after(mut self, text: &str, head: ChapterHead) -> Self {
        self.background.recent.push(Earlier {
            name: ChapterName::Number(1),
            head,
            text: text.to_owned(),
        });
        self
    }

    pub fn set(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub fn findings(&self, rule: &Rule, text: &str) -> Vec<Finding> {
        let (locator, language) = (Locator::new(text), Language::guess(text));
        let mut facts = self.facts.clone();
        for evidence in facts.iter_mut().filter_map(|fact| fact.evidence.as_mut()) {
            evidence.at = locator.find(&evidence.quote).map(|span| span.start);
        }
        facts.sort_by_key(Fact::order);
        let people = self.names.iter().filter(|(_, name)| !name.starts_with('['));
        let mut roster = Roster {
            people: people.map(|(id, name)| (name.clone(), *id)).collect(),
            ..Roster::default()
        };
        let names = self
            .names
            .iter()
            .map(|(id, name)| (*id, name.trim_matches(['[', ']']).to_owned()))
            .collect();
        roster.add(self.earlier.iter().map(|placed| &placed.fact).chain(&facts), &names);
        let (before, index) = (Canon::fold(self.earlier.clone()), roster.names(language));
        let submission = Submission {
            chapter: &ChapterName::Number(self.number),
            number: self.number,
            head: &self.head,
            length: Length::of(text, language),
            document: &read(index.scan(text), &before, &facts, self.head.pov),
            locator: &locator,
            facts: &facts,
            before: &before,
            names: &names,
            roster: &roster,
            index: &index,
            prints: &Fingerprints::of(text),
            background: &self.background,
            options: &self.options,
        };
        run(rule, &submission)
    }

    pub fn severities(&self, rule: &Rule, text: &str) -> Vec<Severity> {
        self.findings(rule, text).iter().map(|finding| finding.severity).collect()
    }

    /// The message of each finding.
    pub fn keys(&self, rule: &Rule, text: &str) -> Vec<&'static str> {
        self.findings(rule, text).iter().map(|finding| finding.message.key).collect()
    }

    #[track_caller]
    pub fn assert_flags(&self, rule: &Rule, texts: &[&str]) {
        let missed: Vec<_> =
            texts.iter().filter(|text| self.findings(rule, text).len() != 1).collect();
        assert!(missed.is_empty(), "not one finding: {missed:#?}");
    }

    #[track_caller]
    pub fn assert_quiet(&self, rule: &Rule, texts: &[&str]) {
        let flagged: Vec<_> =
            texts.iter().filter(|text| !self.findings(rule, text).is_empty()).collect();
        assert!(flagged.is_empty(), "flagged: {flagged:#?}");
    }
}
