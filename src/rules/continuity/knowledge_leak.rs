//! Someone says or thinks a secret that they have not learned.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::prose::Class::*;
use crate::prose::{Certainty, Document, Frame, Mood, Sentence, Span, Tell, Who};
use crate::rules::prelude::*;
use crate::rules::track::Track;
use crate::story::{ChapterName, Established};

pub const RULE: Rule = Rule {
    name: "knowledge-leak",
    severity: Severity::Error,
    reports: "Someone who has not learned a secret says or thinks a sentence with all the words of one of its `tells`, or with its key words if it has none. It is an error only if the secret has `tells` and a named speaker states the fact itself",
    misses: "A secret that is put in other words, asked about, guessed at or acted on in silence. Among secrets without `tells`, only the latest 200 are checked",
    thresholds: &[],
    english: "
secret-unlearned = { $name } says or thinks “{ $fact }” without having learned it.
    .hint = Take it out, or show how { $name } finds out and declare mode learn with that evidence. If the words mean something else here, waive this.
secret-overheard = { $name } repeats “{ $fact }” after { $teller } said it, but the chapter does not declare that they learned it.
    .hint = Declare it, so that later chapters are checked correctly.
",
    chinese: "
secret-unlearned = { $name }说出或想到了“{ $fact }”，但此前并不知情。
    .hint = 请删去，或写出{ $name }是怎么知道的，再以那段原文为依据（evidence）登记 mode=learn。若这几个词在这里另有所指，请豁免（waive）。
secret-overheard = { $teller }说出“{ $fact }”之后，{ $name }也提到了这件事，但还没有登记{ $name }已经知情。
    .hint = 请补登记，以免后面的章节误判。
",
    check,
};

/// How many sentences back to look for a word such as "told".
const DISCLOSURE_REACH: usize = 12;

/// Whose words or thoughts a sentence gives.
struct Voice {
    who: Who<EntityId>,
    span: Span,
    frame: Frame,
}

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let mut tells: BTreeMap<EntityId, &[String]> =
        submission.before.secrets.iter().map(|(id, secret)| (*id, &secret.tells[..])).collect();
    for claim in submission.claims() {
        let Some(secret) = claim.secret() else { continue };
        let known = tells.entry(secret).or_default();
        if let Claim::Secret { tells: declared, .. } = claim
            && !declared.is_empty()
        {
            *known = declared;
        }
    }
    tells.into_iter().flat_map(|(secret, tells)| leaks(submission, secret, tells)).collect()
}

fn leaks(submission: &Submission<'_>, secret: EntityId, declared: &[String]) -> Vec<RawFinding> {
    let (document, fact) = (submission.document, submission.name(secret));
    let tells = Tell::all_of(fact, declared, document.language);
    let mut findings = Vec::new();
    let mut knowing = BTreeMap::new();
    // The first passage of the chapter that tells the secret, with its speaker if that is known.
    let mut told = None;
    // If nobody present knows the secret, it is a leak whoever the speaker is.
    let is_known_to_none = LazyCell::new(|| {
        let named = document.narration().filter_map(|word| word.named_person());
        let people: BTreeSet<_> = named.chain(submission.head.pov).collect();
        people
            .into_iter()
            .all(|other| !knowledge(submission, other, secret).values().any(|knows| *knows))
    });
    let sentences: Vec<_> = document.giving_away(fact, &tells).collect();
    for said in sentences.chunk_by(|a, b| a.line.is_some() && a.line == b.line) {
        let voiced: Vec<_> = said
            .iter()
            .filter_map(|sentence| Some((*sentence, voice(submission, sentence)?)))
            .collect();
        let Some((first, voice)) = voiced.first() else { continue };
        let quote = document.slice(&voice.span);
        let Who::Known(person, certainty) = voice.who else {
            told = told.or(Some((None, quote)));
            continue;
        };
        let track = knowing.entry(person).or_insert_with(|| knowledge(submission, person, secret));
        let Some(state) = track.conflict(&voice.span, |knows| !knows) else {
            told = told.or(first.line.map(|_| (Some(person), quote)));
            continue;
        };
        let certainty = if certainty == Certainty::Guessed && *is_known_to_none {
            Certainty::Inferred
        } else {
            certainty
        };
        let Some(severity) = submission.max_severity(&voice.span, voice.frame, certainty) else {
            continue;
        };
        let name = submission.name(person);
        let finding = if let Some((Some(teller), passage)) = told {
            let teller = submission.name(teller);
            let message = msg!("secret-overheard", name = name, fact = fact, teller = teller);
            RawFinding::new(message)
                .about(person)
                .quoting(quote)
                .identified_by(fact)
                .with_fix(SuggestedFix::learning(name, fact, teller, passage))
                .at_most(Severity::Info)
        } else {
            let may_block = told.is_none() && !declared.is_empty();
            let severities = voiced
                .iter()
                .map(|(sentence, _)| severity_of(document, sentence, fact, &tells, may_block));
            RawFinding::new(msg!("secret-unlearned", name = name, fact = fact))
                .about(person)
                .quoting(quote)
                .identified_by(&format!("{fact} {quote}"))
                .at_most(severities.min().unwrap_or(severity).max(severity))
        };
        let unaware = msg!("fact-unaware", name = name, fact = fact);
        findings.push(finding.citing_fact(&state.since, unaware));
    }
    findings
}

/// The severity depends on how surely the sentence gives the secret away.
fn severity_of(
    document: &Document<'_, EntityId>,
    sentence: &Sentence,
    fact: &str,
    tells: &[Tell],
    may_block: bool,
) -> Severity {
    // They may just have been told, in words that have no tell.
    let was_told = || {
        let first = document.first_word(sentence);
        let mut near = first.into_iter().flat_map(|first| first.neighbours(DISCLOSURE_REACH, 0));
        near.any(|word| word.is(Disclose) && word.is_narrated() && word.mood != Mood::Negated)
    };
    if !tells.iter().any(|tell| tell.is_one_statement(fact, document, sentence)) {
        Severity::Info
    } else if may_block
        && sentence.line.is_some()
        && Tell::is_stated(fact, document, sentence)
        && !was_told()
    {
        Severity::Error
    } else {
        Severity::Warning
    }
}

fn knowledge(submission: &Submission<'_>, person: EntityId, secret: EntityId) -> Track<bool> {
    let never = || {
        let since = submission.before.secrets.get(&secret).and_then(|secret| secret.since.clone());
        (false, since.unwrap_or(Established { chapter: ChapterName::CANON, quote: None }))
    };
    let known = submission.before.knowledge.get(&(person, secret));
    let start = known.map(|knowing| (knowing.knows, knowing.since.clone()));
    let mut track = Track::new(Some(start.unwrap_or_else(never)));
    for fact in submission.facts {
        if let Claim::Knowledge { who, secret: which, mode, .. } = fact.claim
            && (who, which) == (person, secret)
        {
            // A declared use is for `unlearned-knowledge` to judge.
            track.change(submission, fact, mode.leaves_knowing().unwrap_or(true));
        }
    }
    track
}

/// `None` for the narrator's own voice, and for what is asked, guessed or denied.
fn voice(submission: &Submission<'_>, sentence: &Sentence) -> Option<Voice> {
    let document = submission.document;
    let mut words = document.words_of(sentence);
    let first = words.clone().next()?;
    // "Don't you know, it is the duke" doubts the listener, and not the fact.
    let is_rhetorical = |cue: &Word<'_>| {
        !cue.is_narrated()
            && cue.before().any(|word| word.is(Addressee))
            && cue.after().all(|word| word.is(Function))
            && cue
                .later_in_sentence()
                .skip_while(|word| !word.is(Pause))
                .any(|word| !word.is(Pause))
    };
    let mut hedges = words.clone().filter(|word| word.is(Guess | Unaware));
    if hedges.any(|cue| !is_rhetorical(&cue)) || first.is(If) {
        return None;
    }
    if let Some(line) = sentence.line.and_then(|line| document.lines.get(line)) {
        return Some(Voice {
            who: line.speaker.unwrap_or(Who::Stranger),
            span: line.span.clone(),
            frame: line.frame,
        });
    }
    let span = sentence.span.clone();
    let viewpoint = submission.head.pov.map(|person| Who::Known(person, Certainty::Inferred));
    if let Some(verb) = words.find(|word| word.is(Say | Think) && word.clause().subject.is_some()) {
        // In …と思った, the subject of the thought is not the thinker.
        let subject = verb.clause().subject;
        let thinker =
            viewpoint.filter(|_| verb.follows(Quotative) && subject == Some(Who::Stranger));
        let who = thinker.or(subject)?;
        return Some(Voice { who, span, frame: verb.frame() });
    }
    // A thought may continue from the previous sentence. Any other narration belongs to the
    // viewpoint character.
    let thought = first
        .neighbours(1, 0)
        .filter(|word| word.span.start < span.start)
        .find(|word| word.is(Think) && word.mood == Mood::Real);
    let viewpoint = viewpoint.filter(|_| !first.is_near(Unaware | Report | Future, 1, 1));
    let who = thought.and_then(|verb| verb.clause().subject).or(viewpoint)?;
    Some(Voice { who: Who::Known(who.person()?, Certainty::Inferred), span, frame: sentence.frame })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;
    use crate::story::Mode;

    fn with_tells(tells: &[&str]) -> Scene {
        Scene::new(&RULE, &["赵烈", "沈砚", "[城主是内奸]"])
            .earlier(secret(THIRD, tells))
            .earlier(knowing(FIRST, Mode::Knows, None))
    }

    #[test]
    fn only_those_who_know_may_say_it() {
        let (scene, said) = (with_tells(&["城主 内奸"]), "沈砚说：“城主就是内奸。”");
        assert_eq!(scene.severities(said), [Severity::Error]);
        assert_eq!(with_tells(&[]).severities(said), [Severity::Warning]);
        assert_eq!(scene.severities("沈砚心想，城主这个内奸藏得真深。"), [Severity::Warning]);
        scene.assert_quiet(&[
            "赵烈说：“城主就是内奸。”",
            "沈砚不知道城主是内奸。",
            "沈砚问：“难道城主是内奸？”",
            "沈砚说：“去见城主。内奸的事再说。”",
            "城主是内奸。",
            "沈砚说：“城主不是内奸。”",
            "沈砚说：“谁说城主是内奸！”",
        ]);
    }

    #[test]
    fn only_the_fact_itself_blocks() {
        for (text, severity) in [
            ("沈砚说：“师兄，城主其实就是内奸。”", Severity::Error),
            ("沈砚说：“城主最恨的就是内奸。”", Severity::Warning),
            ("沈砚说：“有人说，城主是内奸。”", Severity::Warning),
            ("赵烈把真相告诉了他。沈砚说：“城主是内奸。”", Severity::Warning),
            ("沈砚说：“城主派人去抓内奸了。”", Severity::Info),
        ] {
            assert_eq!(with_tells(&["城主 内奸"]).severities(text), [severity], "{text}");
        }
        with_tells(&["３号 炸药"])
            .assert_reports(&["沈砚说：“３号有炸药。”", "沈砚说：“3号有炸药。”"]);
    }

    #[test]
    fn a_secret_may_be_said_once_it_is_learned() {
        let scene =
            with_tells(&["城主 内奸"]).declare(knowing(SECOND, Mode::Learn, None), "拆开了密函");
        scene.assert_quiet(&["他拆开了密函。沈砚说：“城主就是内奸。”"]);
        scene.assert_reports(&["沈砚说：“城主就是内奸。”他拆开了密函。"]);
    }

    #[test]
    fn hearing_it_in_the_scene_only_wants_declaring() {
        let text = "赵烈说：“城主是内奸。”\n沈砚喃喃道：“城主竟是内奸。”";
        let findings = with_tells(&["城主 内奸"]).findings(text);
        assert_eq!(findings[0].severity, Severity::Info);
        assert_eq!(
            findings[0].fix,
            Some(SuggestedFix::learning("沈砚", "城主是内奸", "赵烈", "赵烈说：“城主是内奸。”"))
        );
    }

    #[test]
    fn doubt_of_the_listener_is_no_doubt_of_the_fact() {
        with_tells(&["城主 内奸"]).assert_reports(&["沈砚说：“你们不知道吧，城主是内奸。”"]);
        with_tells(&["城主 内奸"]).assert_quiet(&["沈砚说：“你怀疑城主是内奸，可有证据。”"]);
        with_tells(&["信 钟"]).assert_quiet(&["沈砚说：“信十分钟就到。”"]);
    }
}
