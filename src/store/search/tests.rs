use fastrand::Rng;
use tempfile::TempDir;

use super::query::POINTS_TO_MATCH;
use super::*;
use crate::story::{ChapterId, DocumentKey, Position, Source, SourceKey};
use crate::text::{Digest, Language};

const FOLDING: Analyzer = Analyzer { exact_script: false };

fn key(number: u32) -> SourceKey {
    SourceKey::Document(DocumentKey::Text(ChapterId(number)))
}

fn chapter(number: u32) -> String {
    let things = ["铜铃", "枯井", "旧船", "雪", "账本", "铁牛", "灯"];
    let sentence = |at: u32| format!("沈砚看见{}。", things[(at * at * number % 31 % 7) as usize]);
    (0..40 + number * 17 % 90).map(sentence).collect()
}

fn put(index: &mut Index, number: u32, text: &str) {
    let (position, digest) = (Position(number.into()), Digest::of(text));
    index.put(Source { key: key(number), position, digest, bytes: text.len() });
    index.read(&key(number), text);
}

fn store_all(index: &mut Index, store: &Store, text: impl Fn(u32) -> String) {
    let batch = index.batch(usize::MAX, |key| Ok::<_, ()>(text(key.chapter().unwrap().0)));
    index.adopt(store.write(&batch.unwrap()).unwrap());
    assert_eq!(index.unstored_bytes(), 0);
}

fn scores(index: &Index, query: &str, as_of: i64) -> Vec<(SourceKey, f32)> {
    let query = Query::read(query, FOLDING, Language::Simplified, &[], &[]);
    let view = index.view(|_, position| position.0 <= as_of);
    let ranking = view.rank(&query, Vec::new(), 10).unwrap().map(Result::unwrap);
    let scores: Vec<_> =
        ranking.take(100).map(|ranked| (ranked.key.clone(), ranked.score)).collect();
    assert!(scores.is_sorted_by(|a, b| a.1 >= b.1));
    scores
}

fn empty() -> (TempDir, Store, Index) {
    let folder = TempDir::new().unwrap();
    let store = Store::at(folder.path().join("search"));
    let index = Index::open(&store, FOLDING);
    (folder, store, index)
}

#[test]
fn a_result_depends_neither_on_what_is_stored_nor_on_later_chapters() {
    let (_folder, store, mut stored) = empty();
    let (.., mut in_memory) = empty();
    for number in 1..=30 {
        put(&mut stored, number, "一段后来被改掉的铜铃。");
        if number % 7 == 0 {
            store_all(&mut stored, &store, |stored| match stored == number {
                true => "一段后来被改掉的铜铃。".to_owned(),
                false => chapter(stored),
            });
        }
        put(&mut stored, number, &chapter(number));
    }
    (1..=24).for_each(|number| put(&mut in_memory, number, &chapter(number)));
    for query in ["铜铃", "雪 铁牛", "沈砚看见旧船"] {
        assert!(scores(&stored, query, 24).len() > 10);
        assert_eq!(scores(&stored, query, 24), scores(&in_memory, query, 24));
    }
    assert_eq!(scores(&stored, "改掉", 30), []);
}

/// Words of which a few are common and most are rare.
fn random_word(rng: &mut Rng) -> String {
    let rank = 60_f32.powf(rng.f32()) as u32;
    [rank, 100 + rank % 7].map(|offset| char::from_u32(0x5400 + offset).unwrap()).iter().collect()
}

fn random_text(rng: &mut Rng) -> String {
    let sentences = 80_f32.powf(rng.f32()) as usize;
    (0..sentences).map(|_| [(); 4].map(|()| random_word(rng)).concat() + "。").collect()
}

/// The terms of each passage of a text, and its length.
type Counted = Vec<(Counts, f32)>;
type Counts = foldhash::HashMap<String, f32>;

fn count_terms(text: &str) -> Counted {
    let count = |span: crate::prose::Span| {
        let (mut counts, mut length) = (Counts::default(), 0.0);
        FOLDING.terms(&text[span], |term| {
            *counts.entry(term.text.to_owned()).or_default() += 1.0;
            length += f32::from(!term.is_pair);
        });
        (counts, length)
    };
    passages(text).into_iter().map(count).collect()
}

/// The ranking formula without an index or pruning. `None` for a text that does not match.
fn score_every_text(texts: &[Counted], query: &Query) -> Vec<Option<f32>> {
    let bm25 = |count: f32, k: f32, b: f32, relative_length: f32| {
        count * (k + 1.0) / (count + k * (1.0 - b + b * relative_length))
    };
    let count = |clause: &query::Clause, counts: &Counts| {
        let of_term = |term: &String| counts.get(term).copied().unwrap_or(0.0);
        let spellings = clause.spellings.iter();
        spellings.filter_map(|terms| terms.iter().map(of_term).reduce(f32::min)).fold(0.0, f32::max)
    };
    let all = || texts.iter().flatten();
    let total = all().count() as f32;
    let total_length: f32 = all().map(|(_, length)| length).sum();
    let weigh = |clause: &query::Clause| {
        let matching = all().filter(|(counts, _)| count(clause, counts) > 0.0).count() as f32;
        clause.weight * (1.0 + (total - matching + 0.5) / (matching + 0.5)).ln()
    };
    let clauses: Vec<_> = query.clauses.iter().map(|clause| (clause, weigh(clause))).collect();
    let score = |text: &Counted| {
        let length: f32 = text.iter().map(|(_, length)| length).sum();
        let mut whole = 0.0;
        let mut passages = vec![(0.0_f32, 0_u8); text.len()];
        for (clause, weight) in &clauses {
            let in_text = text.iter().map(|(counts, _)| count(clause, counts)).sum();
            whole += weight * bm25(in_text, 5.0, 0.6, length * texts.len() as f32 / total_length);
            for ((counts, length), (score, points)) in text.iter().zip(&mut passages) {
                let count = count(clause, counts);
                *score += weight * bm25(count, 1.2, 0.75, length * total / total_length);
                *points += clause.points * u8::from(count > 0.0);
            }
        }
        passages.retain(|(_, points)| *points >= POINTS_TO_MATCH);
        passages.sort_by(|a, b| b.0.total_cmp(&a.0));
        let best = passages.iter().zip([1.0, 0.5, 0.25]).map(|((score, _), share)| score * share);
        (!passages.is_empty()).then(|| whole + best.sum::<f32>())
    };
    texts.iter().map(score).collect()
}

#[test]
fn pruning_ranks_as_scoring_every_text_does() {
    for seed in 0..3 {
        let rng = &mut Rng::with_seed(seed);
        let (_folder, store, mut index) = empty();
        let mut texts: Vec<String> = (0..200).map(|_| random_text(rng)).collect();
        (0..).zip(&texts).for_each(|(number, text)| put(&mut index, number, text));
        // This leaves several segments, replaced texts on disk, and some texts in memory.
        for _ in 0..3 {
            store_all(&mut index, &store, |number| texts[number as usize].clone());
            for number in [(); 20].map(|()| rng.usize(..texts.len())) {
                texts[number] = random_text(rng);
                put(&mut index, number as u32, &texts[number]);
            }
        }
        let counted: Vec<_> = texts.iter().map(|text| count_terms(text)).collect();
        for _ in 0..25 {
            let words: Vec<_> = (0..rng.usize(1..5)).map(|_| random_word(rng)).collect();
            let text = words.join(if rng.bool() { " " } else { "" });
            let spellings = vec![words[0].clone(), random_word(rng) + &random_word(rng)];
            let name = rng.bool().then(|| Name { span: 0..words[0].len(), spellings });
            let query = Query::read(&text, FOLDING, Language::Simplified, name.as_slice(), &[]);
            let visible = if rng.bool() { texts.len() } else { rng.usize(1..texts.len()) };
            let view = index.view(|_, position| position.0 < visible as i64);
            let expected = score_every_text(&counted[..visible], &query);
            let ranking = view.rank(&query, Vec::new(), 10).unwrap();
            let found: Vec<_> = ranking.map(Result::unwrap).collect();
            assert_eq!(found.len(), expected.iter().flatten().count(), "{seed} {text}");
            assert!(found.is_sorted_by(|a, b| a.score >= b.score), "{seed} {text}");
            for ranked in found {
                let expected = expected[ranked.key.chapter().unwrap().0 as usize].unwrap();
                assert!((ranked.score / expected - 1.0).abs() < 1e-4, "{seed} {text}");
            }
        }
    }
}

#[test]
fn a_search_that_stops_scoring_early_loses_no_text_and_ignores_later_chapters() {
    let (_folder, store, mut stored) = empty();
    let (.., mut in_memory) = empty();
    (1..=400).rev().for_each(|number| put(&mut stored, number, &chapter(number)));
    store_all(&mut stored, &store, chapter);
    (1..=340).for_each(|number| put(&mut in_memory, number, &chapter(number)));
    assert_eq!(scores(&stored, "沈砚看见旧船", 340), scores(&in_memory, "沈砚看见旧船", 340));

    let query = Query::read("沈砚", FOLDING, Language::Simplified, &[], &[]);
    let view = stored.full_view();
    let mut ranking = view.rank(&query, Vec::new(), 10).unwrap();
    assert_eq!(ranking.by_ref().take(10).count(), 10);
    assert!(ranking.scored_count <= 256);
    assert_eq!(ranking.count(), 390);
}

#[test]
fn two_processes_may_store_the_same_texts() {
    let (_folder, store, mut one) = empty();
    let mut other = Index::open(&store, FOLDING);
    for index in [&mut one, &mut other] {
        (1..=5).for_each(|number| put(index, number, &chapter(number)));
    }
    let before = scores(&one, "枯井", 5);
    store_all(&mut one, &store, chapter);
    store_all(&mut other, &store, chapter);
    assert_eq!([scores(&one, "枯井", 5), scores(&other, "枯井", 5)], [before.clone(), before]);
}

#[test]
fn a_store_that_is_damaged_while_open_is_repaired_by_the_next_write() {
    let (folder, store, mut index) = empty();
    put(&mut index, 1, &chapter(1));
    store_all(&mut index, &store, chapter);
    for file in folder.path().join("search").read_dir().unwrap().map(|file| file.unwrap().path()) {
        if file.extension().is_some_and(|ending| ending == "term") {
            std::fs::remove_file(file).unwrap();
        }
    }
    put(&mut index, 2, &chapter(2));
    let batch = index.batch(usize::MAX, |_| Ok::<_, ()>(chapter(2))).unwrap();
    index.adopt(store.write(&batch).unwrap());
    assert_eq!(index.unread(), [key(1)]);
}

#[test]
fn a_store_with_any_file_damaged_starts_afresh() {
    for ending in ["idx", "term", "fast", "meta.json"] {
        let (folder, store, mut index) = empty();
        put(&mut index, 1, &chapter(1));
        store_all(&mut index, &store, chapter);
        let reopened = || Index::open(&store, FOLDING).snapshot.texts.len();
        assert_eq!(reopened(), 1);
        let files = folder.path().join("search").read_dir().unwrap();
        let mut files = files.map(|file| file.unwrap().path());
        let path = files.find(|path| path.to_str().unwrap().ends_with(ending)).unwrap();
        let mut bytes = std::fs::read(&path).unwrap();
        bytes[0] ^= 1;
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(reopened(), 0, "{ending}");
    }
}
