//! Gives ordered columns their heights, pulling each member level with its neighbours as far as spacing allows.

use super::{Grid, Spacing};

const SWEEPS: usize = 5;

pub fn size(grid: &Grid, id: usize, spacing: Spacing) -> f32 {
    if id < grid.real { spacing.node } else { spacing.edge }
}

pub fn assign(grid: &Grid, rows: &[Vec<usize>], spacing: Spacing, heights: &mut [f32]) {
    let (mut offsets, mut pools) = (Vec::new(), Vec::<(f64, usize)>::new());
    for sweep in 0..SWEEPS {
        for at in 0..rows.len() {
            let (row, side) = if sweep % 2 == 0 { (&rows[at], 0) } else { (&rows[rows.len() - 1 - at], 1) };
            offsets.clear();
            pools.clear();
            // With the spacing taken out, the heights only have to ascend: pool neighbours that would not.
            let mut offset = 0.0;
            for &id in row {
                offsets.push(offset + size(grid, id, spacing) / 2.0);
                let (own, near) = (offset + size(grid, id, spacing) / 2.0, &grid.sides[id][side]);
                let mean = near.iter().map(|&other| f64::from(heights[other])).sum::<f64>() / near.len() as f64;
                let wanted = match (near.is_empty(), sweep) {
                    (false, _) => mean - f64::from(own),
                    (true, 0) => pools.last().map_or(0.0, |&(sum, count)| sum / count as f64),
                    (true, _) => f64::from(heights[id] - own),
                };
                let mut pool = (wanted, 1);
                while let Some((sum, count)) =
                    pools.pop_if(|(sum, count)| *sum / *count as f64 > pool.0 / pool.1 as f64)
                {
                    pool = (pool.0 + sum, pool.1 + count);
                }
                pools.push(pool);
                offset += size(grid, id, spacing);
            }
            let levels = pools.iter().flat_map(|&(sum, count)| std::iter::repeat_n((sum / count as f64) as f32, count));
            row.iter()
                .zip(&offsets)
                .zip(levels)
                .for_each(|((&id, offset), level)| heights[id] = level.round() + offset);
        }
    }
}
