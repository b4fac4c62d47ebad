//! The terms of a chapter's claims, and how much it means for an earlier sentence to share each.

use foldhash::{HashMap, HashSet};

use super::claims::Claim;
use crate::book::{Reader, Result};
use crate::prose::{grammar_words, mention_finder};
use crate::statements::NameUse;
use crate::store::search::{Analyzer, Corpus, Spread};
use crate::story::Position;
use crate::text::{Language, Sketch, is_cjk};

/// A term that is used this often surely names something, and is no chance pair of characters.
const ESTABLISHED_USES: f32 = 12.0;

pub type TermId = usize;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A spaced word, or a pair of CJK characters.
    Word,
    /// One CJK character.
    Character,
    /// A pair of spaced words, or a pair of characters with a function word in it.
    Phrase,
}

pub struct Term {
    pub kind: Kind,
    pub spread: Spread,
    /// How much of a person's name it is, from 0 to 1.
    pub name_share: f32,
    /// How often the chapter uses it.
    uses: u32,
}

impl Term {
    /// From 0 for a word that is used once to 1 for one that the book keeps using.
    pub fn establishment(&self) -> f32 {
        let repeats = (self.spread.count + self.uses).saturating_sub(1).max(1) as f32;
        if self.kind == Kind::Word { (repeats.ln() / ESTABLISHED_USES.ln()).min(1.0) } else { 0.0 }
    }
}

pub struct Terms {
    analyzer: Analyzer,
    language: Language,
    ids: HashMap<String, TermId>,
    pub all: Vec<Term>,
    /// For each claim, its own terms, and those that only its context has.
    pub of_claims: Vec<(Vec<TermId>, Vec<TermId>)>,
}

impl Terms {
    /// `names` are those that the chapter uses. A name on file stands for its other spellings too.
    pub fn of(
        book: &Reader,
        at: Position,
        (corpus, analyzer): (&Corpus<'_, '_>, Analyzer),
        claims: &[Claim<'_>],
        names: &[NameUse],
    ) -> Result<Self> {
        let language = book.meta.language;
        let mut terms = Self {
            analyzer,
            language,
            ids: HashMap::default(),
            all: Vec::new(),
            of_claims: Vec::new(),
        };
        let mut sentences: Vec<&str> = Vec::new();
        sentences.extend(claims.iter().flat_map(|claim| claim.context.iter().chain([&claim.text])));
        sentences.sort_unstable();
        sentences.dedup();
        let sketch = Sketch::of(&sentences);
        let on_file = book.db.spellings_in_use(at, &|name| sketch.may_have(name))?;
        let mut spelled = HashMap::default();
        for id in on_file.iter().map(|(_, id)| *id).collect::<HashSet<_>>() {
            spelled.insert(id, book.db.names_at(id, at)?);
        }
        let mentions = mention_finder(&on_file);
        let mut by_sentence = HashMap::default();
        for sentence in sentences {
            let mut ids = terms.add(sentence);
            let named = mentions(sentence).into_iter().filter_map(|found| found.person);
            for name in named.filter_map(|id| spelled.get(&id)).flatten() {
                let added = terms.add(name);
                ids.extend(added.into_iter().filter(|id| terms.all[*id].kind == Kind::Word));
            }
            ids.sort_unstable();
            ids.dedup();
            by_sentence.insert(sentence, ids);
        }
        for name in names.iter().map(|name| &name.name).chain(spelled.values().flatten()) {
            terms.mark_name(name);
        }
        for claim in claims {
            let own = by_sentence[claim.text].clone();
            let around = claim.context.iter().flat_map(|sentence| &by_sentence[sentence]);
            let mut around: Vec<_> = around.filter(|id| !own.contains(id)).copied().collect();
            around.sort_unstable();
            around.dedup();
            terms.of_claims.push((own, around));
        }
        terms.look_up(corpus)?;
        Ok(terms)
    }

    /// Adds the terms of `text`, but for those that are only grammar, and returns them.
    fn add(&mut self, text: &str) -> Vec<TermId> {
        let mut is_grammar = vec![false; text.len()];
        grammar_words(text, self.language).into_iter().for_each(|span| is_grammar[span].fill(true));
        let mut ids = Vec::new();
        self.analyzer.terms(text, |term| {
            let ends = [term.span.start, term.span.end - 1].map(|at| is_grammar[at]);
            let kind = match (term.is_pair, term.text.starts_with(is_cjk), ends) {
                (_, _, [true, true]) => return,
                (false, true, _) => Kind::Character,
                (false, false, _) | (true, true, [false, false]) => Kind::Word,
                (true, ..) => Kind::Phrase,
            };
            let id = *self.ids.entry(term.text.to_owned()).or_insert_with(|| {
                self.all.push(Term { kind, spread: Spread::default(), name_share: 0.0, uses: 0 });
                self.all.len() - 1
            });
            self.all[id].uses += 1;
            ids.push(id);
        });
        ids
    }

    fn mark_name(&mut self, name: &str) {
        let mut ids = self.find(name);
        ids.retain(|id| self.all[*id].kind == Kind::Word);
        for id in &ids {
            let share = &mut self.all[*id].name_share;
            *share = share.max(1.0 / ids.len() as f32);
        }
    }

    fn look_up(&mut self, corpus: &Corpus<'_, '_>) -> Result<()> {
        let mut texts = vec![("", false); self.all.len()];
        for (text, &id) in &self.ids {
            texts[id] = (text.as_str(), self.all[id].kind != Kind::Character);
        }
        let spreads = corpus.spreads(texts.into_iter())?;
        self.all.iter_mut().zip(spreads).for_each(|(term, spread)| term.spread = spread);
        Ok(())
    }

    /// The claims' terms that `text` has, each once.
    pub fn find(&self, text: &str) -> Vec<TermId> {
        let mut ids = Vec::new();
        self.analyzer.terms(text, |term| ids.extend(self.ids.get(term.text)));
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}
