//! Makes a finding of one section of a book.

use std::ops::Range;

use shakmaty::fen::Fen;
use shakmaty::{Chess, Color, EnPassantMode, Position};

use super::fits::Language;
use super::language::has_figurine;
use super::main_line::MainLine;
use super::page::clarity;
use super::placement::Part;
use super::section::Section;
use super::tree::Tree;
use super::volume::Volume;
use super::words::{Notation, Word};
use super::{comments, witness};
use crate::chess::notation::{Letters, words};
use crate::finding::{Diagram, Game, MoveNumber, Place, Ply, Reason, Status, Verdict, sure};
use crate::read::text::{DEEPEST, ILLEGIBLE, heading};
use crate::vision::median;

/// The annotation glyph that puts a diagram after a move.
const DIAGRAM_NAG: u8 = 201;
/// A move whose looks give lower log-odds of a main line than this may be only a note's.
const LOOKS_LIKE_A_NOTE: f32 = -1.5;
/// A game is in figurines if more than this share of its moves have one.
const FIGURINE_SHARE: f32 = 0.125;
/// The signs for a clear advantage, which look like that for mate.
const LIKE_MATE: [u8; 2] = [16, 17];
/// A message quotes at most this many characters.
const LONGEST_EXCERPT: usize = 30;

/// A book that has been assembled.
pub(super) struct Book<'a> {
    pub volume: &'a Volume<'a>,
    pub notation: &'a Notation,
    pub language: &'a Language<'a>,
    /// For each file, the letter sets that it may be in.
    pub letters: &'a [Vec<Letters>],
    /// For each word, the log-odds by its looks that it is of a main line.
    pub main_odds: &'a [f32],
    /// For each word, whether it is a move of some game.
    pub is_placed: &'a [bool],
}

/// A game, and the diagrams that belong to it.
pub(super) struct BookGame {
    pub game: Game,
    pub diagrams: Vec<usize>,
}

struct Builder<'a> {
    book: &'a Book<'a>,
    section: &'a Section<'a>,
    tree: Tree,
    game: Game,
    diagrams: Vec<usize>,
    /// The text that is no comment: headings, captions and the result.
    omitted: Vec<Range<usize>>,
}

impl Book<'_> {
    /// The game of `section`. Its diagrams may have floated as far as `reach`.
    pub fn game(&self, section: &Section, reach: Range<usize>) -> BookGame {
        let mut builder = Builder {
            book: self,
            section,
            tree: Tree::new(section.placements),
            game: Game { tags: section.tags.clone(), ..Game::default() },
            diagrams: Vec::new(),
            omitted: section.heading_lines.clone(),
        };
        if builder.tree.main_line().is_empty() {
            let words = &self.notation.words;
            builder.tree.promote_first_line(|word| words[word].is_meant());
            builder.game.reasons.push(Reason::NoMainLine);
        }
        builder.run_on();
        builder.describe_moves();
        builder.weigh_main_line();
        builder.doubt_notes_in_main_line();
        if builder.sequel().is_some() && !builder.game.reasons.contains(&Reason::UnclearEnd) {
            builder.game.reasons.push(Reason::UnclearEnd);
        }
        builder.set_start();
        builder.place_diagrams(reach);
        builder.report_unread_moves();
        builder.set_result();
        builder.finish()
    }
}

impl Builder<'_> {
    fn pages(&self) -> Range<usize> {
        let Range { start, end } = self.section.moves;
        self.book.volume.page_at(start)..self.book.volume.page_at(end - 1) + 1
    }

    /// A variation that goes on from the last move with no word between is taken for the rest of
    /// the main line, unless it looks more like a note than that line does.
    fn run_on(&mut self) {
        let words = &self.book.notation.words;
        if self.sequel().is_some_and(|word| words[word].is_adjacent) {
            self.tree.promote_first_line(|word| words[word].is_meant());
            self.game.reasons.push(Reason::UnclearEnd);
        }
    }

    /// The word of a move after the main line's last that may belong to it.
    fn sequel(&self) -> Option<usize> {
        let Book { notation, main_odds, .. } = *self.book;
        let main_line = self.tree.main_line();
        let last = *main_line.last()?;
        if notation.words[self.tree.entries[last].word?].ends_game {
            return None;
        }
        let words = main_line.iter().filter_map(|&index| self.tree.entries[index].word);
        let usual_odds = median(words.map(|word| main_odds[word]))?;
        let is_like_main = |&word: &usize| {
            notation.words[word].depth == 0 && main_odds[word] > usual_odds + LOOKS_LIKE_A_NOTE
        };
        self.tree.words_after(last).find(is_like_main)
    }

    /// Gives each move its signs and its place on the page, and doubts it if its print is poor.
    fn describe_moves(&mut self) {
        let first_page = self.pages().start;
        for entry in &mut self.tree.entries {
            let Some(word) = entry.word.map(|index| &self.book.notation.words[index]) else {
                continue;
            };
            entry.ply.nags.clone_from(&word.nags);
            if entry.node.state.position.is_checkmate() {
                entry.ply.nags.retain(|nag| !LIKE_MATE.contains(nag));
            }
            let Some(found) = self.book.volume.word(&word.span) else { continue };
            let source = found.page.saturating_sub(first_page);
            entry.ply.places.extend(found.printed.corners.map(|corners| Place { source, corners }));
            let clarity = found.printed.lattice.as_ref().map_or(1.0, clarity) as f32;
            if clarity < sure::PLY_OF_PRINTED_VARIATION {
                entry.ply.status = Status::Check;
                entry.ply.confidence = entry.ply.confidence.min(clarity);
            }
        }
    }

    /// Takes each main-line ply's probability from a search of its own. Where that search
    /// prefers another move, the ply is in doubt.
    fn weigh_main_line(&mut self) {
        let Book { volume, notation, language, .. } = *self.book;
        let main_line = self.tree.main_line();
        let words = main_line.iter().filter_map(|&index| self.tree.entries[index].word);
        let figurines = words.filter(|&word| has_figurine(&notation.words[word])).count();
        let figurine_set = [Letters::figurines().clone()];
        let has_figurines = figurines as f32 > FIGURINE_SHARE * main_line.len() as f32;
        let file = volume.file_at(self.section.moves.start);
        let letters = if has_figurines { &figurine_set[..] } else { &self.book.letters[file] };
        let solved =
            MainLine::new(volume, language, &notation.words, &self.tree, self.section.span.end)
                .solve(letters);
        let mut agrees = solved.plies.len() == main_line.len();
        for (at, &index) in main_line.iter().enumerate() {
            let entry = &mut self.tree.entries[index];
            let ply = &mut entry.ply;
            match solved.plies.get(at) {
                Some(searched) if searched.san.san == ply.san.san => {
                    ply.status = if entry.word.is_some() { searched.status } else { Status::Check };
                    ply.confidence = searched.confidence;
                    ply.alternatives.clone_from(&searched.alternatives);
                }
                other => {
                    agrees = false;
                    ply.status = Status::Check;
                    ply.confidence = ply.confidence.min(0.5);
                    let before = entry.node.parent.as_ref().map(|parent| &parent.state.position);
                    let is_legal = |other: &&Ply| {
                        before.is_some_and(|before| other.san.san.to_move(before).is_ok())
                    };
                    ply.alternatives.extend(other.filter(is_legal).map(|other| other.san));
                }
            }
        }
        self.game.locale = solved.script.code().into();
        self.game.verdict = if agrees { solved.verdict } else { Verdict::Inconsistent };
        if agrees {
            self.game.reasons.extend(solved.reasons);
            self.game.other_readings = solved.other_readings;
        }
    }

    /// Moves that look like a note's, with no plain main-line move after them, may be just that.
    fn doubt_notes_in_main_line(&mut self) {
        let mut in_doubt = Vec::new();
        let mut is_in_note = false;
        for index in self.tree.main_line() {
            let Some(word) = self.tree.entries[index].word else { continue };
            if self.book.main_odds[word] > LOOKS_LIKE_A_NOTE {
                in_doubt.clear();
                is_in_note = false;
            } else if is_in_note || !self.book.notation.words[word].is_adjacent {
                in_doubt.push(index);
                is_in_note = true;
            }
        }
        for index in in_doubt {
            self.tree.entries[index].ply.status = Status::Check;
        }
    }

    fn set_start(&mut self) {
        let position = self.tree.entries[0].node.state.position.clone();
        if position != Chess::default() || self.tree.entries[0].node.ply > 0 {
            self.game.start = Some(Fen::from_position(&position, EnPassantMode::Legal));
        }
        let Some(index) = self.section.placements[0].diagram else { return };
        let (at, diagram) = self.book.volume.diagrams[index];
        self.diagrams.push(index);
        if diagram.board() != position.board() {
            self.game.reasons.push(Reason::StartChanged);
        } else if diagram.status == Status::Check {
            self.game.reasons.push(Reason::DoubtfulStart { doubts: diagram.reasons().join("; ") });
        }
        let caption = diagram.caption.iter().flat_map(|caption| caption.lines());
        let lines: Vec<_> =
            caption.map(|text| heading::Line { text: text.into(), stands_out: false }).collect();
        if !self.game.tags.contains_key("White")
            && let Some(heading) = heading::last(&lines)
        {
            self.game.tags.extend(heading.tags);
        }
        if !self.section.span.contains(&at) {
            self.game.comment = diagram.caption.as_deref().unwrap_or_default().replace('\n', " ");
        }
        // A puzzle is seen from the solver's side.
        self.game.tags.insert("Orientation".into(), position.turn().to_string());
    }

    /// Marks the move after which each diagram stands. The moves settle its doubtful squares.
    fn place_diagrams(&mut self, reach: Range<usize>) {
        let volume = self.book.volume;
        for index in volume.diagrams_in(reach) {
            let (at, diagram) = volume.diagrams[index];
            if let Some(entry) = self.tree.showing(|board| shows(diagram, board)) {
                let nags = &mut self.tree.entries[entry].ply.nags;
                if !nags.contains(&DIAGRAM_NAG) {
                    nags.push(DIAGRAM_NAG);
                }
                self.diagrams.push(index);
                self.omit_caption(at);
            } else if self.section.span.contains(&at) {
                let main_line = self.tree.main_line();
                let nodes = main_line.iter().map(|&entry| &self.tree.entries[entry].node);
                let mut near = nodes.filter(|node| {
                    witness::distance(node.state.position.board(), diagram.board()) == 1
                });
                if let Some(node) = near.next() {
                    self.game.reasons.push(Reason::DiagramDiffers { ply: MoveNumber(node.ply) });
                }
            }
        }
    }

    /// Leaves out the short line under the diagram at `at`, if it only repeats a move.
    fn omit_caption(&mut self, at: usize) {
        const LONGEST_CAPTION: usize = 45;
        let Some(line) = self.book.volume.lines_in(at..at + 4).first() else { return };
        let is_on_line =
            |word: usize| line.span.contains(&self.book.notation.words[word].span.start);
        let mut parts =
            self.section.placements.iter().filter(|own| is_on_line(own.word)).map(|own| own.part);
        if line.span.len() <= LONGEST_CAPTION
            && parts.next() == Some(Part::Repeat)
            && parts.all(|part| part == Part::Repeat)
        {
            self.omitted.push(line.span.clone());
        }
    }

    /// Doubts the game for each run of moves that found no place, unless it is a mere mention.
    fn report_unread_moves(&mut self) {
        let Book { volume, notation, main_odds, is_placed, .. } = *self.book;
        let last =
            self.tree.main_line().last().map_or(0, |&index| self.tree.entries[index].node.ply);
        for run in
            notation.unplaced_runs(is_placed, self.section.moves.start..self.section.span.end)
        {
            let words: &[Word] = &notation.words[run.clone()];
            let span = words[0].extent.start..words[words.len() - 1].extent.end;
            let excerpt = span.start..span.end.min(span.start + LONGEST_EXCERPT);
            let written =
                volume.prose(excerpt) + if span.len() > LONGEST_EXCERPT { "…" } else { "" };
            let may_be_main = main_odds[run.start] > LOOKS_LIKE_A_NOTE
                && (words[0].is_adjacent || words[0].number.is_some_and(|ply| ply >= last));
            let reason = if words.len() > 2 || may_be_main {
                Reason::UnattachedMoves { written }
            } else {
                Reason::MentionedMoves { written }
            };
            if !self.game.reasons.contains(&reason) {
                self.game.reasons.push(reason);
            }
        }
    }

    fn set_result(&mut self) {
        let Book { volume, notation, .. } = *self.book;
        let main_line = self.tree.main_line();
        let last = &self.tree.entries[main_line.last().copied().unwrap_or(0)];
        let after =
            last.word.map_or(self.section.moves.end, |word| notation.words[word].extent.end);
        let position = &last.node.state.position;
        let tail = after..self.section.span.end;
        let in_figures = notation.results.iter().find(|(span, _)| tail.contains(&span.start));
        let in_words = words::announced_result(&volume.prose(tail.clone()), position.turn());
        let by_rule = position.legal_moves().is_empty().then(|| position.outcome().as_str());
        let stated = self.game.tags.shift_remove("Result");
        let figures = in_figures.map(|&(_, result)| result);
        if let Some((given, other)) = figures.zip(by_rule).filter(|(given, other)| given != other) {
            self.game
                .reasons
                .push(Reason::DisputedResult { given: given.into(), other: other.into() });
        }
        self.game.result =
            figures.or(stated.as_deref()).or(by_rule).or(in_words).unwrap_or("*").into();
        self.omitted.extend(in_figures.map(|(span, _)| span.clone()));
        if self.game.result == "*"
            && volume.text[tail.start..tail.end.max(tail.start)].contains(&ILLEGIBLE)
        {
            self.game.reasons.push(Reason::IllegibleLine);
        }
    }

    /// A name that is fit for a chapter of a study.
    fn chapter_name(&self) -> String {
        let tags = &self.game.tags;
        let diagram =
            self.section.placements[0].diagram.map(|index| self.book.volume.diagrams[index].1);
        let number = diagram.and_then(|diagram| diagram.number);
        let players: Vec<&str> = Color::ALL
            .iter()
            .filter_map(|side| tags.get(side.fold_wb("White", "Black")))
            .map(String::as_str)
            .collect();
        let name = if players.is_empty() {
            self.section.title.clone()
        } else {
            Some(players.join(" – "))
        };
        match (number, name) {
            (Some(number), Some(name)) if !name.contains(&number.to_string()) => {
                format!("{number}. {name}")
            }
            (_, Some(name)) => name,
            (Some(number), None) => format!("Diagram {number}"),
            (None, None) => {
                let first = &self.tree.entries[self.tree.main_line().first().copied().unwrap_or(0)];
                let page = self.book.volume.pages[self.pages().start].source.page.unwrap_or(1);
                format!(
                    "Page {page}: {} {}",
                    MoveNumber(self.tree.entries[0].node.ply),
                    first.ply.san
                )
            }
        }
    }

    fn finish(mut self) -> BookGame {
        let Book { volume, notation, .. } = *self.book;
        self.omitted.sort_by_key(|span| span.start);
        let prose = self.section.prose_start..self.section.span.end;
        let introduction = comments::attach(
            volume,
            notation,
            self.section.placements,
            &mut self.tree,
            prose,
            &self.omitted,
        );
        let name = self.chapter_name();
        let pages = self.pages();
        let (moves, is_too_deep) = self.tree.lines();
        let mut game = self.game;
        if is_too_deep {
            game.reasons.push(Reason::NestedTooDeep { limit: DEEPEST });
        }
        game.moves = moves;
        game.comment = format!("{} {introduction}", game.comment).trim().into();
        game.tags.retain(|name, _| name != "FEN" && name != "SetUp");
        game.tags.entry("ChapterName".into()).or_insert(name);
        game.sources = volume.pages[pages].iter().map(|page| page.source.clone()).collect();
        BookGame { game, diagrams: self.diagrams }
    }
}

/// Whether `diagram` shows `board`, either way up, but for squares that it is in doubt about.
fn shows(diagram: &Diagram, board: &shakmaty::Board) -> bool {
    let distance = witness::distance(board, diagram.board());
    if distance > 0 && distance <= diagram.doubts.len() {
        let is_doubtful = |square| diagram.doubts.iter().any(|doubt| doubt.square == square);
        let is_settled = |square| {
            board.piece_at(square) == diagram.board().piece_at(square) || is_doubtful(square)
        };
        return shakmaty::Square::ALL.into_iter().all(is_settled);
    }
    let mut turned = diagram.board().clone();
    turned.rotate_180();
    distance == 0 || turned == *board
}
