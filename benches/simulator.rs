//! Criterion benchmarks of the simulator. Every timed run must give the reference's counts.
//!
//! `MATCH3_SIMD=portable cargo bench --bench simulator` times them with the vector path off.

mod common;

use std::fmt::Debug;

use common::{Games, OTHER_SIZES, Perft, Settling, on_threads};
use criterion::{Criterion, Throughput};

fn measure<T: PartialEq + Debug>(
    criterion: &mut Criterion,
    name: &str,
    items: u64,
    expected: T,
    fast: impl Fn() -> T,
) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(items));
    let instructions = match3_lab::sim::InstructionSet::current().to_string();
    group.bench_function(instructions, |bencher| bencher.iter(|| assert_eq!(fast(), expected)));
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    for (rows, columns, colours) in [(8, 8, 6), (9, 9, 6)].into_iter().chain(OTHER_SIZES) {
        let perft = Perft::of_size(300_000, rows, columns, colours);
        let name = format!("perft {rows}x{columns}, {colours} colours");
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        measure(&mut criterion, &name, perft.swaps(), perft.plain(), || {
            pool.install(|| perft.fast())
        });
    }
    let perft = Perft::of_size(4_000_000, 8, 8, 6);
    measure(&mut criterion, "perft 8x8, two threads", perft.swaps(), perft.plain(), || {
        on_threads(2, || perft.fast())
    });
    for side in [8, 9] {
        let games = Games::new(500, side);
        let expected = games.plain();
        let swaps = expected.iter().map(|playout| playout.swaps).sum();
        measure(&mut criterion, &format!("random play {side}x{side}"), swaps, expected, || {
            games.fast()
        });
    }
    let settling = Settling::boards();
    measure(&mut criterion, "settle 50x50", Settling::BOARDS, settling.plain(), || settling.fast());
    criterion.final_summary();
}
