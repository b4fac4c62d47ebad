//! Without word boundaries, a name is taken as the subject only where what follows is known to be
//! a predicate: 赵烈冷冷道 is his line, 赵烈旧部道 is not.

use super::{Reader, Side, Span, Tag};
use crate::prose::lexicon::Lexicon;

pub fn speaker<P: Copy>(reader: &Reader<'_, P>, tag: &Tag, quote: &Span) -> Option<P> {
    let lexicon = reader.lexicon;
    let sentence = reader.slice(&tag.span);
    let clauses = reader.clauses(&tag.span, &['，', ',', '；', ';', '：', ':']);
    let speaks = |clause: &Span| {
        let clause = reader.slice(clause);
        lexicon.speech_verbs.strip_suffix(clause).is_some()
            && lexicon.not_speech.strip_suffix(clause).is_none()
    };
    let last = match tag.side {
        Side::After => clauses.iter().position(speaks)?,
        Side::Before => {
            let last = clauses.len().checked_sub(1)?;
            let closed = sentence.ends_with(['。', '！', '？', '!', '?', '．']);
            // 人称“铁手” quotes a word; speech has punctuation before or inside it.
            let uttered = sentence.ends_with(['，', ','])
                || reader.slice(quote).contains(['。', '！', '？', '，', '!', '?', ',', '…']);
            let introduces = sentence.ends_with(['：', ':']) || (speaks(&clauses[last]) && uttered);
            (introduces && !closed).then_some(last)?
        }
    };
    for clause in clauses[..=last].iter().rev() {
        match reader
            .subject(clause)
            .or_else(|| reader.subject(&after_place(reader.slice(clause), clause)?))
        {
            Some((person, predicate)) => {
                let bare_name = predicate.is_empty() && clauses.len() == 1;
                return (bare_name || is_predicate(predicate, lexicon)).then_some(person);
            }
            None if is_predicate(reader.slice(clause), lexicon) => {}
            None => return None,
        }
    }
    None
}

/// The clause without an opening that says where its subject is: 船头的, 门外的.
fn after_place(text: &str, clause: &Span) -> Option<Span> {
    let (place, rest) = text.split_once('的')?;
    let is_place =
        place.chars().count() <= 4 && place.ends_with(|c| "头边旁前后上下外面处侧口".contains(c));
    is_place.then(|| clause.end - rest.len()..clause.end)
}

fn is_predicate(text: &str, lexicon: &Lexicon) -> bool {
    let mut rest = text;
    while !rest.is_empty() {
        let grammatical = rest.len() < text.len() && rest.starts_with('的');
        if !grammatical
            && lexicon.not_acting.strip_prefix(rest).is_some()
            && !is_manner(rest, lexicon)
        {
            return false;
        }
        if lexicon.addressing.strip_prefix(rest).is_some() {
            return true;
        }
        // 拄着, 皱了皱 and 慢条斯理地 show their part of speech; 的 would make them describe another noun.
        let marked = matches!(rest.chars().nth(1), Some('着' | '了'))
            || rest.chars().skip(2).take(3).any(|c| c == '地');
        if (marked || lexicon.actions.strip_prefix(rest).is_some()) && !rest.contains('的') {
            return true;
        }
        let known = [&lexicon.manner, &lexicon.speech_verbs].map(|words| words.strip_prefix(rest));
        match known.into_iter().flatten().min_by_key(|shorter| shorter.len()) {
            Some(shorter) => rest = shorter,
            None => return false,
        }
    }
    !text.is_empty()
}

/// Whether a longer manner word starts `text`: 小声 is not the 小 of 小妾.
fn is_manner(text: &str, lexicon: &Lexicon) -> bool {
    let left = |rest: Option<&str>| rest.map_or(text.len(), str::len);
    left(lexicon.manner.strip_prefix(text)) < left(lexicon.not_acting.strip_prefix(text))
}
