//! The time of each stage on the fixtures, beside the time to merely decode them.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use scanmate::shakmaty::san::SanPlus;
use scanmate::shakmaty::{Chess, Position};
use scanmate::{Correction, Document, Page, Scanner};

fn decode(name: &str) -> impl Fn() -> Page {
    let document = Document::new(std::fs::read(format!("tests/fixtures/{name}")).unwrap()).unwrap();
    move || document.page(1).unwrap()
}

fn diagram(c: &mut Criterion) {
    let (scanner, decode) = (Scanner::new(), decode("diagram.png"));
    let page = decode();
    let corners = scanner.diagrams(&page).unwrap()[0].corners;
    c.bench_function("diagram/decode", |b| b.iter(&decode));
    c.bench_function("diagram/refine and classify", |b| {
        b.iter(|| scanner.diagram_at(&page, &corners))
    });
    c.bench_function("diagram/detect and read", |b| b.iter(|| scanner.diagrams(&page)));
}

fn sheet(c: &mut Criterion) {
    let (scanner, decode) = (Scanner::new(), decode("sheet.jpg"));
    let page = decode();
    let pages = vec![scanner.sheet_page(&page).unwrap().unwrap()];
    let sheet = scanner.scoresheet(pages.clone()).unwrap();
    let correction = Correction::Set(10, sheet.game().moves[10].san.san);
    c.bench_function("sheet/decode", |b| b.iter(&decode));
    c.bench_function("sheet/grid and cells", |b| b.iter(|| scanner.cells(&page)));
    c.bench_function("sheet/grid, ink and header", |b| b.iter(|| scanner.sheet_page(&page)));
    c.bench_function("sheet/search", |b| b.iter(|| scanner.scoresheet(pages.clone())));
    c.bench_function("sheet/correction", |b| b.iter(|| sheet.clone().correct(&correction)));
}

fn book(c: &mut Criterion) {
    let (scanner, decode) = (Scanner::new(), decode("book.png"));
    let page = decode();
    let pages = [scanner.printed_page(&page).unwrap()];
    c.bench_function("book/decode", |b| b.iter(&decode));
    c.bench_function("book/layout and print", |b| b.iter(|| scanner.printed_page(&page)));
    c.bench_function("book/search", |b| b.iter(|| scanner.book(&pages)));
    c.bench_function("book/render a PDF page", |b| b.iter(self::decode("typeset.pdf")));
}

/// A random game of 80 plies in the given letters for `KQRBN`.
fn score(dice: &mut fastrand::Rng, letters: [&str; 5]) -> String {
    let mut position = Chess::default();
    let ply = |index: usize| {
        let played = dice.choice(position.legal_moves())?;
        let san = SanPlus::from_move_and_play_unchecked(&mut position, played).to_string();
        let local: String = san
            .chars()
            .map(|symbol| "KQRBN".find(symbol).map_or(symbol.into(), |at| letters[at].to_owned()))
            .collect();
        Some(if index.is_multiple_of(2) {
            format!("{}. {local} ", index / 2 + 1)
        } else {
            local + " "
        })
    };
    (0..80).map_while(ply).collect()
}

fn text(c: &mut Criterion) {
    let sets = [
        ["K", "Q", "R", "B", "N"],
        ["K", "D", "T", "L", "S"],
        ["R", "D", "T", "F", "C"],
        ["Кр", "Ф", "Л", "С", "К"],
    ];
    let (scanner, mut dice) = (Scanner::new(), fastrand::Rng::with_seed(0));
    let scores: Vec<String> = (0..200).map(|at| score(&mut dice, sets[at % sets.len()])).collect();
    let mut group = c.benchmark_group("text");
    group.throughput(Throughput::Elements(scores.len() as u64));
    group.bench_function("clean games of unknown locale", |b| {
        b.iter(|| scores.iter().map(|score| scanner.text(score).len()).sum::<usize>())
    });
    group.finish();
}

criterion_group! {
    name = stages;
    config = Criterion::default().sample_size(10).warm_up_time(std::time::Duration::from_millis(300)).measurement_time(std::time::Duration::from_secs(1));
    targets = diagram, sheet, book, text
}
criterion_main!(stages);
