//! The last move to each position that a layered search has expanded, from which a line is read back.

/// The last move of a line, and the place on the trail where the rest of the line is found.
#[derive(Clone)]
pub(super) struct Link<Move> {
    pub(super) parent: u32,
    pub(super) step: Move,
}

/// Those of some nodes. The start of play has `None`.
pub(super) type Links<Move> = Vec<Option<Link<Move>>>;

/// The links stay in the lists that threads made them in, each after the place of its first.
pub(super) struct Trail<Move>(Vec<(usize, Links<Move>)>);

impl<Move: Clone> Trail<Move> {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    pub(super) fn len(&self) -> usize {
        self.0.last().map_or(0, |(first, links)| first + links.len())
    }

    pub(super) fn bytes(&self) -> usize {
        self.len() * size_of::<Option<Link<Move>>>()
    }

    pub(super) fn extend(&mut self, links: Links<Move>) {
        self.0.push((self.len(), links));
    }

    /// The moves up to and with the `last`.
    pub(super) fn line(&self, last: Option<&Link<Move>>) -> Vec<Move> {
        let links = std::iter::successors(last, |link| {
            let place = link.parent as usize;
            let (first, links) = &self.0[self.0.partition_point(|&(first, _)| first <= place) - 1];
            links[place - first].as_ref()
        });
        let mut moves: Vec<_> = links.map(|link| link.step.clone()).collect();
        moves.reverse();
        moves
    }
}
