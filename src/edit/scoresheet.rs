//! The game on a scoresheet, under a person's corrections.

use std::sync::Arc;

use super::edits::{Correction, Edit};
use super::game::GameEditor;
use super::work::Work;
use crate::finding::Game;
use crate::finding::error::Result;
use crate::read::options::Options;
use crate::read::sheet::{Copies, SheetPage};

/// The pages of one game, and the game that they show.
///
/// It keeps what the models saw, so a [`Correction`] searches again without reading any pixels.
#[derive(Clone)]
pub struct Scoresheet {
    copies: Arc<Copies>,
    game: Game,
    work: Work,
}

impl Scoresheet {
    /// Reads `pages`, in any order, as one game.
    pub(crate) fn new(options: &Options, pages: &[SheetPage]) -> Self {
        let copies = Arc::new(Copies::new(options, pages));
        Self { game: copies.first_reading(), copies, work: Work::default() }
    }

    /// The best reading under all corrections so far.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Applies a correction and searches again, so that what followed from the mistake is mended too.
    ///
    /// # Errors
    ///
    /// If the game has no such ply, or the move cannot be played there. Nothing changes then.
    pub fn correct(&mut self, correction: &Correction) -> Result<()> {
        let Self { copies, mut game, mut work } = self.clone();
        let ink = &|_: &Game| Ok(Some(copies.clone()));
        GameEditor { game: &mut game, work: &mut work, ink }
            .apply(&Edit::Moves(correction.clone()))?;
        (self.game, self.work) = (game, work);
        Ok(())
    }
}
