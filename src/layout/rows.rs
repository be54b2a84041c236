//! Orders the members of each column so that few edges cross.

use super::Grid;

/// The work for one connected part, counted in members swept. A small part gets many tries, and a large one a few sweeps.
const EFFORT: usize = 60_000;

/// The columns of a connected part, each from the top down. `places` is scratch space for every member of the grid.
pub fn order(grid: &Grid, part: &[usize], places: &mut [usize]) -> Vec<Vec<usize>> {
    let first = part.iter().map(|&id| grid.column[id]).min().unwrap_or(0);
    let mut rows: Vec<Vec<usize>> = Vec::new();
    // A depth-first walk starts with neighbours close together, which is already right for a tree.
    const UNSEEN: usize = usize::MAX;
    part.iter().for_each(|&id| places[id] = UNSEEN);
    let mut pending: Vec<usize> = part.iter().rev().copied().collect();
    while let Some(id) = pending.pop() {
        if places[id] == UNSEEN {
            rows.resize_with(rows.len().max(grid.column[id] - first + 1), Vec::new);
            let row = &mut rows[grid.column[id] - first];
            places[id] = row.len();
            row.push(id);
            pending.extend(grid.sides[id].iter().flatten().rev());
        }
    }
    let (mut best, mut fewest, mut stale) = (rows.clone(), crossings(grid, &rows, places), 0);
    for sweep in 0..(EFFORT / part.len()).clamp(4, 32) {
        if fewest == 0 || stale > 2 + part.len().min(600) / 50 {
            break;
        }
        let side = sweep % 2;
        for at in 0..rows.len() {
            let at = if side == 0 { at } else { rows.len() - 1 - at };
            sort_by_neighbours(grid, &mut rows[at], side, places);
        }
        for _ in 0..if part.len() < 5000 { 6 } else { 0 } {
            if !rows
                .iter_mut()
                .fold(false, |improved, row| swap_neighbours(grid, row, places, sweep % 4 >= 2) | improved)
            {
                break;
            }
        }
        let count = crossings(grid, &rows, places);
        stale = if count < fewest { 0 } else { stale + 1 };
        if count < fewest {
            best.clone_from(&rows);
            fewest = count;
        }
    }
    best
}

/// Members with no neighbour on that side keep their places.
fn sort_by_neighbours(grid: &Grid, row: &mut [usize], side: usize, places: &mut [usize]) {
    let mean = |id: usize| {
        grid.sides[id][side]
            .iter()
            .map(|&other| places[other] as u64 * 1024)
            .sum::<u64>()
            .checked_div(grid.sides[id][side].len() as u64)
    };
    let mut movable: Vec<(u64, usize, usize)> =
        row.iter().filter_map(|&id| Some((mean(id)?, places[id], id))).collect();
    movable.sort_unstable();
    let mut sorted = movable.into_iter();
    for (place, id) in row.iter_mut().enumerate().filter(|(_, id)| !grid.sides[**id][side].is_empty()) {
        *id = sorted.next().map_or(*id, |(.., id)| id);
        places[*id] = place;
    }
}

/// Swaps adjacent members where that removes crossings, or with `on_ties` where it leaves as many. Says whether any went.
fn swap_neighbours(grid: &Grid, row: &mut [usize], places: &mut [usize], on_ties: bool) -> bool {
    let mut improved = false;
    for at in 1..row.len() {
        let (upper, lower) = (row[at - 1], row[at]);
        let (mut now, mut swapped) = (0, 0);
        for (ours, theirs) in
            grid.sides[upper].iter().zip(&grid.sides[lower]).filter(|(ours, theirs)| ours.len() * theirs.len() <= 400)
        {
            for (a, b) in ours.iter().flat_map(|&a| theirs.iter().map(move |&b| (a, b))) {
                now += usize::from(places[a] > places[b]);
                swapped += usize::from(places[a] < places[b]);
            }
        }
        if swapped < now || (on_ties && swapped == now && now > 0) {
            row.swap(at - 1, at);
            (places[upper], places[lower]) = (at, at - 1);
            improved |= swapped < now;
        }
    }
    improved
}

/// Counts inversions between each pair of columns with a Fenwick tree.
fn crossings(grid: &Grid, rows: &[Vec<usize>], places: &[usize]) -> u64 {
    let (mut total, mut tree) = (0, Vec::new());
    for pair in rows.windows(2).filter(|pair| pair[0].len() > 1 && pair[1].len() > 1) {
        tree.clear();
        tree.resize(pair[1].len() + 1, 0_u64);
        // Places are counted from the bottom, so a prefix sum gives the earlier edges that end lower.
        let from_bottom = |id: usize| pair[1].len() - places[id];
        for ends in pair[0].iter().map(|&id| &grid.sides[id][1]) {
            for &end in ends {
                total += std::iter::successors(Some(from_bottom(end) - 1), |&at| (at > 0).then(|| at & (at - 1)))
                    .map(|at| tree[at])
                    .sum::<u64>();
            }
            for &end in ends {
                std::iter::successors(Some(from_bottom(end)), |&at| Some(at + (at & at.wrapping_neg())))
                    .take_while(|&at| at <= pair[1].len())
                    .for_each(|at| tree[at] += 1);
            }
        }
    }
    total
}
