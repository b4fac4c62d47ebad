//! The plagiarism check. It runs after the book is released, because web searches are slow.

use serde::Serialize;

use super::call::Call;
use crate::library::ExternalService;
use crate::msg;
use crate::remote::search::{Hit, look_up};
use crate::rules::{Finding, Quote};
use crate::story::{ChapterName, Severity};
use crate::text::{Digest, Message, shorten};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Unconfigured,
    /// The tenant has turned it off.
    Off,
    /// The text has no phrase that is long enough.
    NothingToCheck,
    Unreachable,
    Partial,
    Found,
    Clear,
}

#[derive(Serialize)]
pub struct Check {
    status: Status,
    phrases: Vec<String>,
    checked: usize,
    #[serde(skip)]
    pub verdict: Message,
    #[serde(skip)]
    pub findings: Vec<Finding>,
}

impl Check {
    pub fn run(call: &Call<'_>, chapter: &ChapterName, phrases: Vec<String>) -> Self {
        let unchecked = |status, verdict| Self {
            status,
            phrases: Vec::new(),
            checked: 0,
            verdict,
            findings: Vec::new(),
        };
        let Some(server) = call.search else {
            return unchecked(Status::Unconfigured, msg!("plagiarism-unconfigured"));
        };
        if !call.engine.shares(call.caller.tenant(), ExternalService::Plagiarism) {
            return unchecked(Status::Off, msg!("plagiarism-off"));
        }
        if phrases.is_empty() {
            return unchecked(Status::NothingToCheck, msg!("plagiarism-no-phrases"));
        }
        let outcomes = look_up(server, &phrases).unwrap_or_else(|error| vec![Err(error)]);
        let mut findings = Vec::new();
        let mut checked = 0;
        let mut cause = String::new();
        for (phrase, outcome) in phrases.iter().zip(outcomes) {
            checked += usize::from(outcome.is_ok());
            match outcome {
                Ok(hit) => findings.extend(hit.map(|hit| finding(chapter, phrase, hit))),
                Err(error) => cause = shorten(&error.to_string(), 200),
            }
        }
        let (total, found) = (phrases.len(), findings.len());
        let (status, verdict) = match (checked, found) {
            (0, _) => (Status::Unreachable, msg!("plagiarism-unreachable", cause = cause)),
            _ if checked < total => (
                Status::Partial,
                msg!(
                    "plagiarism-partial",
                    checked = checked,
                    total = total,
                    found = found,
                    cause = cause
                ),
            ),
            (_, 0) => (Status::Clear, msg!("plagiarism-clear", total = total)),
            _ => (Status::Found, msg!("plagiarism-found", total = total, found = found)),
        };
        Self { status, phrases, checked, verdict, findings }
    }
}

fn finding(chapter: &ChapterName, phrase: &str, hit: Hit) -> Finding {
    Finding {
        id: format!("plagiarism-{}", Digest::of(phrase).short()),
        rule: "plagiarism",
        severity: Severity::Warning,
        chapter: chapter.clone(),
        subject: None,
        message: msg!(
            "phrase-on-the-web",
            url = shorten(&hit.url.unwrap_or_default(), 200),
            passage = hit.passage
        ),
        quote: Quote::of(phrase),
        source: None,
        fix: None,
    }
}
