//! Says what is in doubt about a game: its moves, where its main line ends, and what was not read.

use shakmaty::Position;

use super::language::has_figurine;
use super::main_line::MainLine;
use super::placement::{Part, Placement};
use super::word::Word;
use crate::chess::notation::Letters;
use crate::chess::notation::symbols::result_at;
use crate::finding::{MoveNumber, Ply, Reason, Status, Verdict};
use crate::vision::median;

use super::builder::{Book, Builder};

/// A move whose looks give lower log-odds of a main line than this may be only a note's.
const LOOKS_LIKE_A_NOTE: f32 = -1.5;
/// A game is in figurines if more than this share of its moves have one.
const FIGURINE_SHARE: f32 = 0.125;
/// The signs `?`, `??` and `?!`.
const POOR_MOVE: [u8; 3] = [2, 4, 6];
/// A message quotes at most this many characters.
const LONGEST_EXCERPT: usize = 30;
/// So many repairs in a game's variations are named. Each is marked where it stands.
const MOST_REPAIRS: usize = 10;

impl Builder<'_> {
    /// Whether the game is one unbroken run from a diagram to mate, or from a list of pieces, which no
    /// sign condemns. That is the solution, whatever type it is set in.
    pub(super) fn is_lone_line(&self) -> bool {
        let placements = self.section.placements;
        let words = &self.book.notation.words;
        let goes_on = |pair: &[Placement]| {
            pair[1].word == pair[0].word + 1
                && words[pair[1].word].is_adjacent
                && pair[1].node.ply == pair[0].node.ply + 1
        };
        let first = &words[placements[0].word];
        let ends_in_mate = placements[placements.len() - 1].node.state.position.is_checkmate();
        let follows_list = words[..placements[0].word].last().is_some_and(|word| word.is_listed);
        placements[0].diagram.map_or(follows_list, |_| ends_in_mate)
            && first.number.is_some()
            && !first.nags.iter().any(|nag| POOR_MOVE.contains(nag))
            && placements.windows(2).all(goes_on)
    }

    /// A variation that goes on from the last move with no word between is taken for the rest of
    /// the main line, unless it looks more like a note than that line does.
    pub(super) fn run_on(&mut self) {
        let words = &self.book.notation.words;
        if self.sequel().is_some_and(|word| words[word].is_adjacent) {
            self.tree.promote_first_line(|word| words[word].is_meant());
            self.game.reasons.push(Reason::UnclearEnd);
        }
    }

    /// The word of a move after the main line's last that may belong to it.
    pub(super) fn sequel(&self) -> Option<usize> {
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

    /// Takes each main-line ply's probability from a search of its own. Where that search
    /// prefers another move, the ply is in doubt.
    pub(super) fn weigh_main_line(&mut self) {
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
    pub(super) fn doubt_notes_in_main_line(&mut self) {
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

    /// Doubts the game if what stands where its next move would is too damaged to count as a word.
    pub(super) fn report_damaged_end(&mut self) {
        let Book { volume, notation, .. } = *self.book;
        let Some(last) = self.tree.main_line().last().map(|&index| &self.tree.entries[index])
        else {
            return;
        };
        let Some(index) = last.word else { return };
        let start = notation.words[index].extent.end;
        let mut later = notation.words[index + 1..].iter();
        let next_move = later.find(|word| !word.is_malformed).map(|word| word.extent.start);
        let end = self.section.span.end.min(next_move.unwrap_or(usize::MAX));
        let written = volume.prose(start..end.min(start + LONGEST_EXCERPT));
        let is_garbled = |word: &str| {
            word.starts_with(char::is_alphabetic)
                && (word.contains(|symbol: char| symbol.is_ascii_digit()) || word.len() == 1)
        };
        let number = format!("{}.", last.node.ply.div_ceil(2) + 1);
        let is_damaged = match written.strip_prefix(&number) {
            Some(rest) => rest.split_whitespace().next().is_some_and(is_garbled),
            None => written.split_once(' ').is_some_and(|(word, rest)| {
                is_garbled(word) && result_at(&Vec::from_iter(rest.chars())).is_some()
            }),
        };
        if is_damaged && !last.node.state.position.is_checkmate() {
            self.game.reasons.push(Reason::UnattachedMoves { written });
        }
    }

    /// Doubts a problem's solution that has all its moves and is no mate: it is a try, or misread.
    pub(super) fn report_missing_mate(&mut self) {
        let main_line = self.tree.main_line();
        let Some(&last) = main_line.last() else { return };
        let is_full = self.problem().is_some_and(|problem| problem.is_full_length(main_line.len()));
        let last = &mut self.tree.entries[last];
        if is_full && !last.node.state.position.is_checkmate() {
            last.ply.status = Status::Check;
        }
    }

    /// Says what is printed where a variation had to be repaired.
    pub(super) fn report_repaired_variations(&mut self) {
        let main_line = self.tree.main_line();
        let placed = self.section.placements.iter().zip(&self.tree.placed);
        let repaired = placed.filter(|(placement, entry)| {
            placement.is_repair && placement.part == Part::Variation && !main_line.contains(entry)
        });
        for (placement, &entry) in repaired.take(MOST_REPAIRS) {
            self.game.reasons.push(Reason::Repaired {
                ply: MoveNumber(placement.node.ply - 1),
                written: self
                    .book
                    .volume
                    .prose(self.book.notation.words[placement.word].span.clone()),
                san: self.tree.entries[entry].ply.san.to_string(),
            });
        }
    }

    /// Doubts the game for each run of moves that found no place, unless it is a mere mention.
    pub(super) fn report_unread_moves(&mut self) {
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
}
