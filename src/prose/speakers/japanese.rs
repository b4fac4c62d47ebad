use super::{Reader, Side, Span, Tag};

pub fn speaker<P: Copy>(reader: &Reader<'_, P>, tag: &Tag, quote: &Span) -> Option<P> {
    let lexicon = reader.lexicon;
    let (person, predicate) = reader.subject(&tag.span)?;
    let predicate = lexicon.actions.strip_prefix(predicate)?;
    let speaks = |text: &str| {
        lexicon.speech_verbs.strip_suffix(text.trim_end_matches(['。', '、', '．'])).is_some()
    };
    // 蓮は「…」と言った: the verb follows the quote.
    let wraps_quote = tag.side == Side::Before && !predicate.ends_with('。') && {
        let after = reader.folded[quote.end..].strip_prefix('と');
        after.is_some_and(|after| lexicon.speech_verbs.strip_prefix(after).is_some())
    };
    // A second topic or subject marker brings in somebody else.
    let alone = !predicate.contains(['は', 'が']) || predicate.contains("ながら");
    (alone && (wraps_quote || speaks(predicate))).then_some(person)
}
