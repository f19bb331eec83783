//! Programs that choose by platform, and use something unsupported on only some.
#![cfg(not(plimsoll_loom))]

mod support;

use plimsoll_exec::Backend;
use plimsoll_tensor::{ErrorKind, Ledger, Result, Tensor};
use plimsoll_tests::run;
use support::{Ignore, decode, decoder, for_platforms};

const GPU: &str = "stablehlo.custom_call @cusolver_geqrf_ffi(%x)";

/// What `text` makes of -2 on one platform.
fn result(text: &str, platform: i32) -> Result<f32> {
    let ledger = Ledger::unlimited();
    let inputs = [
        Tensor::from_slice([], &[platform], &ledger)?,
        Tensor::from_slice([], &[-2_f32], &ledger)?,
    ];
    let results = run(&decode(text)?, &inputs, Backend::Plain, 1)?;
    Ok(f32::from_le_bytes(results[0].bytes().try_into().unwrap()))
}

#[test]
fn each_platform_that_can_run_takes_its_own_branch_and_the_others_fail() {
    let text = for_platforms([GPU, "stablehlo.abs %x", "stablehlo.sign %x"]);
    let printed = decode(&text).unwrap().to_string();
    assert!(!printed.contains("undecoded") && !printed.contains("@rule0"), "{printed}");
    assert_eq!([result(&text, 1), result(&text, 2)], [Ok(2.0), Ok(-1.0)]);
    let message = result(&text, 0).unwrap_err().to_string();
    assert!(message.contains("platform 0") && message.contains("cusolver_geqrf_ffi"), "{message}");

    // An index out of range takes the last branch.
    let text = for_platforms(["stablehlo.abs %x", GPU, GPU]);
    assert_eq!(result(&text, 0), Ok(2.0));
    assert!([1, 2, 3, -1].iter().all(|&platform| result(&text, platform).is_err()));
}

#[test]
fn what_the_cpu_needs_is_refused_at_once_and_alone() {
    let cpu = "stablehlo.custom_call @lapack_sgelsd_ffi(%x)";
    let error = decode(for_platforms([GPU, cpu, "stablehlo.abs %x"])).unwrap_err();
    let message = error.to_string();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(message.contains("lapack_sgelsd_ffi") && !message.contains("cusolver"), "{message}");
    assert_eq!(decode(for_platforms([GPU; 3])).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn a_branch_that_data_chooses_is_never_dropped() {
    let text = for_platforms([GPU, "stablehlo.abs %x", "stablehlo.sign %x"]);
    let by_data = text.replace("\"stablehlo.case\"(%platform)", "\"stablehlo.case\"(%whole)");
    let unmarked = text.replace("_platform_index", "batch");
    for text in [by_data, unmarked] {
        decoder().0.visit("program", text.as_bytes(), &mut Ignore).unwrap();
        assert!(decode(text).unwrap_err().to_string().contains("cusolver_geqrf_ffi"));
    }
}

/// Old releases print no `branches_platforms`, and clamp the index.
#[test]
fn an_old_jaxpr_keeps_only_the_branch_of_the_cpu() {
    let text = "{ lambda ; p:i32[] a:f32[]. let
        b:i32[] = platform_index[has_default=True platforms=(('cuda',),)]
        c:i32[] = clamp 0 b 1
        d:f32[] = cond[branches=(
            { lambda ; e:f32[]. let f:f32[] = bcoo_extract e in (f,) }
            { lambda ; g:f32[]. let h:f32[] = abs g in (h,) }
        )] c a
      in (d,) }";
    assert_eq!(result(text, 0), Ok(2.0));
    assert!(decode(text.replace("cuda", "cpu")).unwrap_err().to_string().contains("bcoo_extract"));
}
