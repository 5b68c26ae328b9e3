//! The graph of the positions that play can reach.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::Write;

use petgraph::dot::{Config, Dot};
use petgraph::graph::{DiGraph, EdgeIndex, EdgeReference, NodeIndex};
use petgraph::visit::EdgeRef;

use super::game::position_bytes;
use super::{Answer, Game, Query, Total, exact};
use crate::rules::Score;
use crate::{Limits, Result, Stop};

/// A position in a [`PositionGraph`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Vertex<Position> {
    /// The position itself.
    pub position: Position,
    /// The fewest moves that reach it.
    pub depth: usize,
    /// Whether it has no legal move.
    pub dead_end: bool,
}

/// A move in a [`PositionGraph`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Edge<Move> {
    /// The move itself.
    pub step: Move,
    /// What it gains.
    pub gain: Score,
}

/// Every position within some number of moves, once each, and the moves between them.
#[non_exhaustive]
pub struct PositionGraph<G: Game> {
    /// The graph. Its first node is the start.
    pub graph: DiGraph<Vertex<G::Position>, Edge<G::Move>>,
    /// The edges of a best line.
    pub best_path: Vec<EdgeIndex>,
    /// The points that the line wins.
    pub best_score: Score,
    /// The points that it loses by how it ends.
    pub best_penalty: Score,
}

impl<G: Game> PositionGraph<G> {
    /// Explores to `max_moves` moves, or the whole game. Fails if a limit ends it early.
    pub fn explore(
        game: &G,
        start: &G::Position,
        max_moves: Option<usize>,
        limits: &Limits,
    ) -> Result<Self> {
        // A position is held twice, and a growing vector or map can take thrice its contents.
        let vertex_bytes = 2 * position_bytes(game, start) + 3 * size_of::<Vertex<G::Position>>();
        let edge_bytes = 3 * size_of::<petgraph::graph::Edge<Edge<G::Move>>>();
        let mut graph = DiGraph::new();
        let root = graph.add_node(Vertex { position: start.clone(), depth: 0, dead_end: false });
        let mut known = HashMap::from([(start.clone(), root)]);
        let (mut moves, mut explored) = (Vec::new(), 0);
        while explored < graph.node_count() {
            limits.check()?;
            let from = NodeIndex::new(explored);
            moves.clear();
            game.moves(&graph[from].position, &mut moves);
            graph[from].dead_end = moves.is_empty();
            let depth = graph[from].depth + 1;
            for step in moves.drain(..).filter(|_| max_moves.is_none_or(|most| depth <= most)) {
                limits.check()?;
                let bytes = graph.node_count() * vertex_bytes + graph.edge_count() * edge_bytes;
                if bytes > limits.memory() || graph.edge_count() + 2 >= u32::MAX as usize {
                    return Err(Stop::MemoryLimit.into());
                }
                let (position, gain) = game.apply_within(&graph[from].position, &step, limits)?;
                let to = *known.entry(position).or_insert_with_key(|position| {
                    graph.add_node(Vertex { position: position.clone(), depth, dead_end: false })
                });
                graph.add_edge(from, to, Edge { step, gain });
            }
            explored += 1;
            limits.report("positions", explored as u64, None);
        }
        drop(known);

        let graph_of_points =
            graph.map(|_, vertex| game.penalty(&vertex.position), |_, edge| edge.gain);
        let best =
            Walk(graph_of_points, game.total(), game.can_repeat()).best(max_moves, limits)?;
        let line =
            best.with_moves(best.moves.iter().map(|&edge| graph[edge].step.clone()).collect());
        game.verify(start, line, &limits.overtime())?.stop.map_or(Ok(()), Err)?;
        Ok(Self {
            graph,
            best_path: best.moves,
            best_score: best.score,
            best_penalty: best.penalty,
        })
    }

    /// The number of positions with no legal move.
    pub fn dead_ends(&self) -> usize {
        self.graph.node_weights().filter(|vertex| vertex.dead_end).count()
    }

    /// Writes the graph in Graphviz's DOT language, with dead ends boxed and the best path in red.
    pub fn write_dot(&self, out: &mut dyn Write) -> Result<()>
    where
        G::Move: Display,
    {
        let labelled = self.graph.map(
            |index, _| index.index().to_string(),
            |_, edge| format!("{} (+{})", edge.step, edge.gain),
        );
        write_dot(out, &labelled, &self.best_path, &|index| self.graph[index].dead_end)
    }
}

fn write_dot(
    out: &mut dyn Write,
    labelled: &DiGraph<String, String>,
    best_path: &[EdgeIndex],
    is_dead_end: &dyn Fn(NodeIndex) -> bool,
) -> Result<()> {
    let edge_style = |_, edge: EdgeReference<String>| {
        if best_path.contains(&edge.id()) { "color=red penwidth=3 " } else { "" }.into()
    };
    let node_style = |_, (index, _): (NodeIndex, &String)| {
        if is_dead_end(index) { "shape=box " } else { "" }.into()
    };
    let config: &[Config] = &[];
    Ok(write!(out, "{}", Dot::with_attr_getters(labelled, config, &edge_style, &node_style))?)
}

/// The game of walking along a finished graph, whose nodes have penalties and whose edges gain. It
/// totals and repeats as the game of that graph does.
struct Walk(DiGraph<Option<Score>, Score>, Total, bool);

impl Walk {
    fn best(&self, max_moves: Option<usize>, limits: &Limits) -> Result<Answer<EdgeIndex>> {
        let query = Query { max_moves, ..Query::default() };
        let best = exact::search(self, &NodeIndex::new(0), &query, &limits.silent())?;
        best.stop.map_or(Ok(best), |stop| Err(stop.into()))
    }
}

impl Game for Walk {
    type Position = NodeIndex;
    type Move = EdgeIndex;

    fn moves(&self, from: &NodeIndex, moves: &mut Vec<EdgeIndex>) {
        moves.extend(self.0.edges(*from).map(|edge| edge.id()));
    }

    fn apply(&self, _: &NodeIndex, edge: EdgeIndex) -> Result<(NodeIndex, Score)> {
        Ok((self.0.raw_edges()[edge.index()].target(), self.0[edge]))
    }

    fn total(&self) -> Total {
        self.1
    }

    fn can_repeat(&self) -> bool {
        self.2
    }

    fn penalty(&self, at: &NodeIndex) -> Option<Score> {
        self.0[*at]
    }
}
