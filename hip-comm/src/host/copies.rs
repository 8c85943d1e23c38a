//! Runs the plans of all ranks of one process, with copies to and from the host.

use hip_rt::Result;

use crate::arrays::Dense;
use crate::plan::{Collective, Plan};

/// The plans are those of the arrays, rank by rank, and agree.
pub(crate) fn run(plans: &[Plan], ranks: &mut [Dense<'_>]) -> Result<()> {
    match plans[0] {
        Plan::Collective { collective, .. } => run_collective(collective, plans, ranks),
        Plan::Exchange(_) => run_exchange(plans, ranks),
    }
}

fn run_collective(collective: Collective, plans: &[Plan], ranks: &mut [Dense<'_>]) -> Result<()> {
    let (size, reduction) = (plans.len(), collective.reduction());
    let mut result = Vec::new();
    for (plan, arrays) in plans.iter().zip(&*ranks) {
        let Plan::Collective { input: Some(input), .. } = plan else { continue };
        let mut input = arrays.read(input)?.to_vec()?;
        if let Some(reduction) = reduction {
            reduction.prepare(&mut input, size);
        }
        match reduction {
            Some(reduction) if !result.is_empty() => reduction.combine(&input, &mut result),
            _ => result.append(&mut input),
        }
    }
    if let Some(reduction) = reduction {
        reduction.finish(&mut result, size);
    }
    for (rank, (plan, arrays)) in plans.iter().zip(ranks).enumerate() {
        let Plan::Collective { output: Some(output), share, .. } = plan else { continue };
        let scatters = matches!(collective, Collective::ReduceScatter(_));
        let own = if scatters { &result[rank * share..][..*share] } else { &result };
        arrays.write(output)?.copy_from_host(own)?;
    }
    Ok(())
}

fn run_exchange(plans: &[Plan], ranks: &mut [Dense<'_>]) -> Result<()> {
    let parts = |rank: usize, peer, sends| {
        let Plan::Exchange(messages) = &plans[rank] else { unreachable!("the plans agree") };
        let these = messages.iter().filter(move |(to, _)| (to.peer, to.sends) == (peer, sends));
        these.map(|(_, part)| part)
    };
    for from in 0..plans.len() {
        for to in 0..plans.len() {
            for (sent, received) in parts(from, to, true).zip(parts(to, from, false)) {
                let bytes = ranks[from].read(sent)?.to_vec()?;
                ranks[to].write(received)?.copy_from_host(&bytes)?;
            }
        }
    }
    Ok(())
}
