//! Picks sentences that an edit can name: each is verbatim, and occurs only once in the chapter.

use memchr::memmem::Finder;

use super::{Document, Span};

/// How many places are tried for one list, which bounds the work in a chapter full of them.
const MAX_TRIED: usize = 40;
const MAX_LISTED: usize = 5;
/// In characters, for one excerpt and for one list. English gets three times as many.
const MAX_LEN: usize = 60;
const MAX_LIST_LEN: usize = 140;
const PAUSES: [char; 6] = ['，', '；', '：', '、', ',', ';'];
pub const QUOTE_MARKS: [char; 7] = ['“', '”', '「', '」', '『', '』', '"'];

/// Hands out excerpts of one chapter. No two overlap, so all can be replaced in one call.
pub struct Excerpts<'d, P> {
    document: &'d Document<'d, P>,
    taken: Vec<Span>,
    scale: usize,
}

impl<'d, P: Copy> Excerpts<'d, P> {
    pub fn new(document: &'d Document<'d, P>) -> Self {
        Self { document, taken: Vec::new(), scale: document.language.scale() }
    }

    /// The sentences at a few of `places`, in the order of the text. Narration within one paragraph
    /// is preferred.
    pub fn take(&mut self, places: &[Span]) -> Vec<Span> {
        let document = self.document;
        let is_awkward =
            |span: &Span| (document.slice(span).contains('\n'), !document.is_narrated(span.start));
        let mut places = Vec::from_iter(places);
        places.sort_by_cached_key(|place| is_awkward(place));
        places.truncate(MAX_TRIED);
        // An excerpt may have to reach into another paragraph where its place does not.
        places.sort_by_cached_key(|place| self.unique_around(place).as_ref().map(is_awkward));

        let (first, mut room) = (self.taken.len(), MAX_LIST_LEN * self.scale);
        for place in places {
            if self.taken.len() - first == MAX_LISTED {
                break;
            }
            let Some(span) = self.unique_around(place) else { continue };
            let length = self.length(&span);
            if length <= room {
                room -= length;
                self.taken.push(span);
            }
        }
        self.taken[first..].sort_by_key(|span| span.start);
        self.taken[first..].to_vec()
    }

    /// The sentences at `place`, or only its clauses if they are long. A repeated one takes in a
    /// neighbour, from its own paragraph if that is enough.
    fn unique_around(&self, place: &Span) -> Option<Span> {
        let document = self.document;
        let (whole, sentences) = (document.sentences_at(place), &document.sentences);
        let before = &sentences[..sentences.partition_point(|it| it.span.start < whole.start)];
        let start = before.last().map_or(whole.start, |it| it.span.start);
        let end = document.sentence_at(whole.end).map_or(whole.end, |it| it.span.end);
        let clauses = self.clauses_at(place, &whole);
        let choices = [whole.clone(), clauses, start..whole.end, whole.start..end, start..end];
        let mut choices = choices.map(|span| self.without_odd_quote(span));
        choices.sort_by_key(|span| document.slice(span).contains('\n'));
        choices.into_iter().find(|span| {
            self.taken.iter().all(|it| it.end <= span.start || span.end <= it.start)
                && self.length(span) <= MAX_LEN * self.scale
                && self.is_unique(span)
        })
    }

    fn is_unique(&self, span: &Span) -> bool {
        let (text, finder) =
            (self.document.text.as_bytes(), Finder::new(self.document.slice(span)));
        let rest = text.get(span.start + 1..).unwrap_or_default();
        finder.find(text) == Some(span.start) && finder.find(rest).is_none()
    }

    /// The clauses of `whole` that `place` touches, and the one before, which a simile or a dash hangs on.
    fn clauses_at(&self, place: &Span, whole: &Span) -> Span {
        let lead = self.document.slice(&(whole.start..place.start));
        let tail = self.document.slice(&(place.end..whole.end));
        let start = lead.rmatch_indices(PAUSES).nth(1).map_or(0, |(at, mark)| at + mark.len());
        let indent = lead[start..].len() - lead[start..].trim_start().len();
        whole.start + start + indent..place.end + tail.find(PAUSES).unwrap_or(tail.len())
    }

    /// A replacement would easily lose a quotation mark whose partner is outside the excerpt.
    fn without_odd_quote(&self, span: Span) -> Span {
        let excerpt = self.document.slice(&span);
        if excerpt.matches(QUOTE_MARKS).count().is_multiple_of(2) {
            return span;
        }
        let start = span.end - excerpt.trim_start_matches(QUOTE_MARKS).len();
        start..start + excerpt.trim_matches(QUOTE_MARKS).len()
    }

    fn length(&self, span: &Span) -> usize {
        self.document.slice(span).chars().count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Language;

    fn around<'a>(word: &str, text: &'a str) -> Vec<&'a str> {
        let document = Document::<u8>::plain(text, Language::guess(text));
        let places = text.match_indices(word).map(|(at, _)| at..at + word.len());
        let spans = Excerpts::new(&document).take(&Vec::from_iter(places));
        spans.into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn a_repeated_sentence_takes_in_a_neighbour() {
        let text = "雨停了。他沉默了。\n他沉默了。船走了。\n他沉默了。\n灯灭了。";
        assert_eq!(
            around("沉默", text),
            ["雨停了。他沉默了。", "他沉默了。船走了。", "他沉默了。\n灯灭了。"]
        );
        assert_eq!(around("沉默", &"他沉默了。".repeat(9)), [""; 0]);
    }

    #[test]
    fn a_long_sentence_is_cut_to_its_clauses() {
        let filler = "潮水一级一级漫过石阶，".repeat(4);
        let text = format!("{filler}雾散开了，像一匹旧布，{filler}天亮了。");
        assert_eq!(around("像", &text), ["雾散开了，像一匹旧布"]);
    }

    #[test]
    fn a_sentence_is_given_once_and_without_half_a_pair_of_quotes() {
        assert_eq!(
            around("很", "雨很轻，风很慢。“路很短。走吧。”"),
            ["雨很轻，风很慢。", "路很短。"]
        );
    }

    #[test]
    fn narration_comes_before_speech_when_there_are_too_many() {
        let text = "“我很好。”\n甲很高。乙很矮。丙很胖。丁很瘦。戊很老。己很小。";
        assert_eq!(around("很", text).concat(), "甲很高。乙很矮。丙很胖。丁很瘦。戊很老。");
    }
}
