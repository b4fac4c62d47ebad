use tempfile::TempDir;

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
    let ranked = index.view(|_, position| position.0 <= as_of).rank(&query).unwrap();
    let scores: Vec<_> = best_first(ranked).map(|own| (own.key.clone(), own.score)).collect();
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
    let ((_folder, store, mut stored), (.., mut in_memory)) = (empty(), empty());
    for number in 1..=30 {
        put(&mut stored, number, "一段后来被改掉的铜铃。");
        if number % 7 == 0 {
            store_all(&mut stored, &store, |own| match own == number {
                true => "一段后来被改掉的铜铃。".to_owned(),
                false => chapter(own),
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
fn a_store_that_is_damaged_while_open_is_mended_by_the_next_write() {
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
