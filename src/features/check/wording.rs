//! A finding as a row of a reply.

use std::borrow::Cow;

use serde_json::json;

use crate::features::query::Row;
use crate::features::query::lines::{joined, json_in_code, labelled};
use crate::i18n::Localizer;
use crate::i18n::redact_json;
use crate::msg;
use crate::rules::{Finding, Quote, Rewrite, rounded_figure};
use crate::story::ChapterName;
use crate::text::{one_line, shorten};

/// `chapters` are those that have it, where a reply is about several.
pub fn row(localizer: Localizer<'_>, finding: &Finding, chapters: &[ChapterName]) -> Row {
    let (message, hint) = (localizer.say(&finding.message), localizer.hint(&finding.message));
    let because = finding.source.as_ref().map(|because| {
        (&because.chapter, shorten(&localizer.spell(because.quote.clone()), Quote::MAX_LEN))
    });
    let statement = finding.source.as_ref().and_then(|because| because.statement.as_ref());
    let quote = match localizer.redact(&finding.quote.whole) {
        Cow::Owned(redacted) => shorten(&redacted, Quote::MAX_LEN),
        Cow::Borrowed(_) => finding.quote.shown.clone(),
    };
    let chapter = (!chapters.is_empty()).then(|| chapter_list(localizer, chapters));
    let rewrites = Vec::from_iter(finding.rewrites().iter().map(|it| rewrite_row(localizer, it)));
    // A redacted fix is not offered, since sending it back would record the redaction mark.
    let deltas = finding.fix.as_ref().filter(|_| rewrites.is_empty());
    let offer = deltas.map(|offer| json!(offer)).filter(|offer| {
        let mut redacted = offer.clone();
        redact_json(localizer.redactor(), "", &mut redacted);
        redacted == *offer
    });
    let heading = format!("**{}** `{}`", localizer.spell(finding.severity), finding.id);
    let lines = [
        Some(joined([Some(heading), chapter, Some(message.clone())])),
        match &rewrites[..] {
            [] => labelled(localizer, msg!("label-quote"), &quote),
            _ => (chapters.len() > 1)
                .then(|| localizer.say(&msg!("habits-shown-for", chapter = &finding.chapter))),
        },
        (!rewrites.is_empty())
            .then(|| Vec::from_iter(rewrites.iter().map(|row| row.line.as_str())).join("\n  ")),
        because.as_ref().map(|(chapter, quote)| {
            localizer.say(&msg!("because", chapter = *chapter, quote = quote))
        }),
        Some(hint.clone()),
        statement.map(|id| localizer.say(&msg!("dismiss-if-misread", id = id))),
        offer.as_ref().map(|offer| format!("deltas: `{}`", json_in_code(offer))),
    ];
    let mut json = json!({
        "id": finding.id,
        "rule": finding.rule,
        "severity": finding.severity,
        "chapter": finding.chapter,
        "message": message,
        "quote": quote,
        "because": because.map(|(chapter, quote)| json!({ "chapter": chapter, "quote": quote })),
        "hint": hint,
    });
    if let Some(id) = statement {
        json["because"]["statement"] = json!(id);
    }
    if let Some(offer) = offer {
        json["deltas"] = offer;
    }
    if !rewrites.is_empty() {
        json["habits"] = rewrites.into_iter().map(|row| row.json).collect();
    }
    if !chapters.is_empty() {
        json["chapters"] = json!(chapters);
    }
    Row::new(lines.into_iter().flatten().collect::<Vec<_>>().join("\n  "), &json)
}

/// A habit with its cure, and its sentences as a list under it.
fn rewrite_row(localizer: Localizer<'_>, rewrite: &Rewrite) -> Row {
    // A redacted sentence would not be found in the chapter.
    let is_open = |quote: &&Quote| matches!(localizer.redact(&quote.whole), Cow::Borrowed(_));
    let sentences = Vec::from_iter(rewrite.sentences.iter().filter(is_open).map(|it| &it.shown));
    let mut line = format!("- {}", localizer.explain(&rewrite.message));
    for &sentence in &sentences {
        // Line breaks must be copied exactly too, so they are shown as JSON has them.
        let is_plain = one_line(sentence) == *sentence;
        let shown =
            if is_plain { sentence } else { &format!("`{}`", json_in_code(&json!(sentence))) };
        line.extend(["\n    - ", shown]);
    }
    let json = json!({
        "habit": rewrite.habit,
        "count": rewrite.count,
        "figure": rounded_figure(rewrite.figure),
        "limit": rewrite.limit,
        "message": localizer.say(&rewrite.message),
        "hint": localizer.hint(&rewrite.message),
        "sentences": sentences,
    });
    Row::new(line, &json)
}

/// One chapter by its name, and several as ranges: 3-7, 12.
pub fn chapter_list(localizer: Localizer<'_>, chapters: &[ChapterName]) -> String {
    match chapters {
        [only] => localizer.spell(only),
        _ => localizer.say(&msg!("in-chapters", chapters = ChapterName::runs(chapters))),
    }
}
