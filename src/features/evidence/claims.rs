//! The sentences of a chapter that an earlier passage could contradict, and how likely each is to slip.

use super::cues::{Cue, CueFinder, Cues};
use super::sentences::sentences;
use crate::prose::{Locator, Span};
use crate::statements::{Statement, Topic};

const MAX_CLAIMS: usize = 200;
/// How many sentences on either side say what a sentence is about.
pub const CONTEXT: usize = 2;
/// In bytes. The opening must fit the end of the chapter before.
const OPENING_LEN: usize = 1200;

/// These weights, and those of `scoring`, are logarithms of odds. They were fitted to real slips.
const CUE_WEIGHTS: [(Cue, f32); 6] = [
    (Cue::Number, 0.8),
    (Cue::Duration, 0.65),
    (Cue::Time, 0.9),
    (Cue::Recall, 0.65),
    (Cue::First, 1.0),
    (Cue::Speech, 0.3),
];
/// For each of up to two other cues.
const OTHER_CUE_WEIGHT: f32 = 0.4;
const STATEMENT_WEIGHT: f32 = 1.1;
const OPENING_WEIGHT: f32 = 0.7;
const LENGTH_WEIGHT: f32 = 0.65;

pub struct Claim<'t> {
    pub text: &'t str,
    /// The sentences around it.
    pub context: Vec<&'t str>,
    pub cues: Cues,
    pub statements: Vec<&'t Statement>,
    /// Its share of the chance that the chapter has a slip.
    pub share: f32,
}

pub struct Chapter<'t> {
    text: &'t str,
    sentences: Vec<Span>,
    statements: &'t [Statement],
    finder: &'static CueFinder,
}

impl<'t> Chapter<'t> {
    pub fn new(text: &'t str, statements: &'t [Statement], finder: &'static CueFinder) -> Self {
        Self { text, sentences: sentences(text, 0..text.len()), statements, finder }
    }

    pub fn opening(&self) -> &'t str {
        self.sentences.first().map_or("", |span| &self.text[span.clone()])
    }

    /// The likeliest, in the order of the text.
    pub fn claims(&self) -> Vec<Claim<'t>> {
        let claims = self.sentences.iter().map(|span| {
            let claim = self.claim(&self.text[span.clone()], Some(span.clone()));
            (span.start, Claim { share: odds(&claim, span), ..claim })
        });
        let mut claims: Vec<_> = claims.collect();
        claims.sort_by(|(_, a), (_, b)| b.share.total_cmp(&a.share));
        claims.truncate(MAX_CLAIMS);
        claims.sort_by_key(|(start, _)| *start);
        claims.into_iter().map(|(_, claim)| claim).collect()
    }

    /// What the model doubts, in the chapter's words or its own. All are equally likely.
    pub fn doubted(&self, doubts: &'t [String]) -> Vec<Claim<'t>> {
        let locator = Locator::new(self.text);
        doubts.iter().map(|doubt| self.claim(doubt, locator.find(doubt))).collect()
    }

    fn claim(&self, text: &'t str, place: Option<Span>) -> Claim<'t> {
        let cues = self.finder.cues(text);
        let mut claim =
            Claim { text, context: Vec::new(), cues, statements: Vec::new(), share: 1.0 };
        let Some(place) = place else { return claim };
        let first = self.sentences.partition_point(|span| span.end <= place.start);
        let end = self.sentences.partition_point(|span| span.start < place.end);
        let near = &self.sentences[first.saturating_sub(CONTEXT)..];
        let near = near.iter().take(first.min(CONTEXT) + end.saturating_sub(first) + CONTEXT);
        claim.context =
            near.filter(|span| **span != place).map(|at| &self.text[at.clone()]).collect();
        let made_here = self.statements.iter().filter(|it| place.contains(&it.offset));
        claim.statements = made_here.filter(|it| can_be_compared(it)).collect();
        claim
    }
}

fn can_be_compared(statement: &Statement) -> bool {
    statement.has_value() && !matches!(statement.topic, Topic::Life | Topic::Arm)
}

fn odds(claim: &Claim<'_>, span: &Span) -> f32 {
    let weighed = CUE_WEIGHTS.iter().filter(|(cue, _)| claim.cues.contains(*cue));
    let others = claim.cues - Cues::from_iter(CUE_WEIGHTS.map(|(cue, _)| cue)) - Cue::Unreal;
    let sum = weighed.map(|(_, weight)| weight).sum::<f32>()
        + OTHER_CUE_WEIGHT * others.len().min(2) as f32
        + STATEMENT_WEIGHT * f32::from(!claim.statements.is_empty())
        + OPENING_WEIGHT * f32::from(span.start < OPENING_LEN)
        + LENGTH_WEIGHT * (span.len() as f32).ln();
    sum.exp()
}
