//! The move that a person means by what they type.

use shakmaty::san::San;
use shakmaty::{Move, Position, Role};

use crate::chess::notation::symbols::{fold, tidy};
use crate::chess::notation::{Case, Letters, Pattern, Script};
use crate::chess::state::State;
use crate::finding::error::{Error, Result};
use crate::finding::{Game, MoveNumber};

impl Game {
    /// The move that `text` means in place of the ply at `index`, in the game's letters or in
    /// English. A letter that neither has is looked for in other languages.
    ///
    /// ```
    /// let game = scanmate::Scanner::new().text("1. e4 e5").remove(0);
    /// assert_eq!(game.read_move(2, "Sf3")?.to_string(), "Nf3");
    /// assert!(game.read_move(0, "Bf3").is_err());
    /// # Ok::<(), scanmate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is no legal move there, or could be several.
    pub fn read_move(&self, index: usize, text: &str) -> Result<San> {
        let bare = text.trim().trim_end_matches(['+', '#']);
        if let Some(ply) = self.moves.get(index).filter(|ply| ply.san.san.to_string() == bare) {
            return Ok(ply.san.san);
        }
        let state = self.state_before(index);
        let san = |played: Move| San::from_move(&state.position, played);
        match readings(&self.locale, text, &state)?[0][..] {
            [first, second, ..] => {
                Err(Error::Invalid(format!("{text} could be {} or {}", san(first), san(second))))
            }
            ref only => Ok(san(only[0])),
        }
    }
}

/// The moves that `text` can be in `state`, for each letter set in which it is any. The game's own
/// `locale` comes first. There is at least one.
pub(super) fn readings(locale: &str, text: &str, state: &State) -> Result<Vec<Vec<Move>>> {
    let mut token: Vec<char> = tidy(text).into_iter().map(fold).collect();
    token.retain(|symbol| !matches!(symbol, ' ' | '+' | '#' | '!' | '?'));
    let typed = Typed { token, state };
    let own = Script::all(None).find(|script| script.code() == locale);
    let usual: Vec<Script> =
        own.into_iter().chain([Script::Algebraic(Letters::english())]).collect();
    let knows = |script: &Script, case: Case| !typed.patterns(*script, case).is_empty();

    let mut attempts = vec![(usual.clone(), Case::Strict)];
    // A piece that these letters name and that cannot go there is a mistake, not another language.
    let is_known = usual.iter().any(|script| knows(script, Case::Strict));
    let foreign = |case: Case| Script::all(None).find(|script| !is_known && knows(script, case));
    attempts.push((foreign(Case::Strict).into_iter().collect(), Case::Strict));
    attempts.push((usual, Case::Loose));
    attempts.push((foreign(Case::Loose).into_iter().collect(), Case::Loose));
    for (scripts, case) in attempts {
        let mut found: Vec<Vec<Move>> =
            scripts.into_iter().map(|script| typed.moves(script, case)).collect();
        found.retain(|moves| !moves.is_empty());
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Err(Error::Invalid(format!("{} {text} is not a legal move", MoveNumber(state.ply()))))
}

struct Typed<'a> {
    token: Vec<char>,
    state: &'a State,
}

impl Typed<'_> {
    fn patterns(&self, script: Script, case: Case) -> Vec<Pattern> {
        let mut patterns = Vec::new();
        if !self.token.is_empty() {
            script.read(&self.token, case, &mut patterns);
        }
        patterns
    }

    fn moves(&self, script: Script, case: Case) -> Vec<Move> {
        let patterns = self.patterns(script, case);
        let State { position, wings, .. } = self.state;
        // Whoever types a capital B means neither the b-file nor a German pawn.
        let may_be_pawn = self.token.first() != Some(&'B');
        let fits = |played: &Move| {
            (may_be_pawn || played.role() != Role::Pawn)
                && patterns.iter().any(|pattern| pattern.fits(position, *wings, *played))
        };
        position.legal_moves().into_iter().filter(fits).collect()
    }
}
