//! A small chapter for the rules' tests.

use super::*;
use crate::story::{Claim, Evidence, FactId, PlacedFact, Position};
use crate::text::Language;

#[derive(Default)]
pub struct Scene {
    names: Vec<(String, EntityId)>,
    earlier: Vec<Fact>,
    facts: Vec<Fact>,
}

pub const FIRST: EntityId = EntityId(1);
pub const SECOND: EntityId = EntityId(2);
pub const THIRD: EntityId = EntityId(3);

impl Scene {
    /// The names get the ids [`FIRST`], [`SECOND`] and so on.
    pub fn with(names: &[&str]) -> Self {
        let names = names.iter().zip(1..).map(|(name, id)| ((*name).to_owned(), EntityId(id)));
        Self { names: names.collect(), ..Self::default() }
    }

    pub fn earlier(mut self, claim: Claim) -> Self {
        self.earlier.push(Fact {
            id: FactId(self.earlier.len() as u32),
            claim,
            evidence: None,
            reason: None,
            early: false,
        });
        self
    }

    /// An empty `evidence` is none.
    pub fn declare(mut self, claim: Claim, evidence: &str) -> Self {
        let evidence = (!evidence.is_empty()).then(|| Evidence {
            quote: evidence.to_owned(),
            at: None,
            near: None,
        });
        self.facts.push(Fact {
            id: FactId(self.facts.len() as u32),
            claim,
            evidence,
            reason: None,
            early: false,
        });
        self
    }

    pub fn with_reason(mut self) -> Self {
        self.facts.last_mut().unwrap().reason = Some("a reason".to_owned());
        self
    }

    pub fn findings(&self, rule: &Rule, text: &str) -> Vec<Finding> {
        let locator = Locator::new(text);
        let mut facts = self.facts.clone();
        for evidence in facts.iter_mut().filter_map(|fact| fact.evidence.as_mut()) {
            evidence.at = locator.find(&evidence.quote).map(|span| span.start);
        }
        facts.sort_by_key(Fact::order);
        let place = |fact: &Fact| PlacedFact {
            chapter: ChapterName::CANON,
            position: Position::CANON,
            fact: fact.clone(),
        };
        let submission = Submission {
            chapter: &ChapterName::Number(1),
            document: &Document::parse(text, Language::guess(text), &self.names),
            locator: &locator,
            facts: &facts,
            before: &Canon::fold(self.earlier.iter().map(place).collect()),
            names: &self.names.iter().map(|(name, id)| (*id, name.clone())).collect(),
        };
        let mut findings = review(&submission, &Options::default());
        findings.retain(|finding| finding.rule == rule.name);
        findings
    }

    pub fn severities(&self, rule: &Rule, text: &str) -> Vec<Severity> {
        self.findings(rule, text).iter().map(|finding| finding.severity).collect()
    }
}
