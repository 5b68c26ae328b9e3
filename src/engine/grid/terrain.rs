//! The grid engine as a [`Compass`](crate::engine::Compass) sees it.

use super::Position;
use crate::engine::compass::Terrain;
use crate::games::grid::Kind;

impl Terrain for Position {
    fn needs(&self) -> &[u64] {
        &self.needed
    }

    fn jelly_cover(&self) -> u64 {
        let covered = self.grid.pieces.iter().zip(&self.jelly).filter(|&(_, &layers)| layers > 0);
        covered.map(|(piece, _)| piece.cover()).sum()
    }

    fn ingredient_heights(&self) -> Vec<u64> {
        let (grid, mut heights) = (&self.grid, Vec::new());
        for column in 0..grid.columns {
            let upward = grid.column(column).map(|place| grid.pieces[place]);
            let mut height = 1;
            for piece in upward.filter(|piece| piece.kind != Kind::Hole) {
                if piece.kind == Kind::Ingredient {
                    heights.push(height);
                }
                height += piece.cover().max(1);
            }
        }
        heights
    }
}
