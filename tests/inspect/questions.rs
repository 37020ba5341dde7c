//! Sizes, differences, resources, and which GPUs run what.

use kmangle::inspect::{ChangeKind, Device, Finding, Options, SizeKey};

use super::*;

#[test]
fn sizes_add_up_to_the_kernels_and_to_the_file() {
    let names = "shipped/pkg.whl shipped/as-data.so shipped/sycl-zstd.dll samples/mixed.a samples/hip.so \
        samples/nvcc-device-linked.so samples/hip-compressed-v3.o samples/hip-rdc.o samples/lto.fatbin \
        samples/sample.cubin samples/cuda-universal.o healthy/statics.so";
    for name in names.split_whitespace() {
        let inspector = inspect(name);
        let builds = inspector.kernels().into_iter().flat_map(|kernel| kernel.builds);
        let expected = (builds.filter_map(|build| build.size).sum(), bytes(name).len() as u64);
        for key in [SizeKey::Template, SizeKey::Namespace, SizeKey::Arch, SizeKey::File] {
            let rows = inspector.sizes(key);
            let sums = rows.iter().fold((0, 0), |sum, row| (sum.0 + row.size, sum.1 + row.stored));
            assert_eq!(sums, expected, "{name} by {key:?}");
            assert!(rows.is_sorted_by(|one, next| one.size >= next.size));
        }
    }
}

#[test]
fn sizes_have_a_row_for_each_group_and_for_what_is_no_kernel() {
    let row = |file: &str, key, name: &str| {
        let row = inspect(file).sizes(key).into_iter().find(|row| row.name == name).unwrap();
        (row.instances, row.size, row.stored)
    };
    let listed = |symbol| listed_by_nm("samples/sample.cubin.nm", symbol, 1);
    let fills = listed(SAMPLE[2]) + listed(SAMPLE[3]);
    assert_eq!(row("samples/sample.cubin", SizeKey::Template, "ns::fill"), (2, fills, fills));
    assert_eq!(row("samples/sample.cubin", SizeKey::Namespace, "ns"), (2, fills, fills));
    // The constant banks, as readelf lists them.
    let constants = 0x8 + 0x220 + 0x21c + 3 * 0x218;
    assert_eq!(row("samples/sample.cubin", SizeKey::Template, "(data)").2, constants);
    let ptx = bytes("samples/sample.ptx").len() as u64;
    assert_eq!(row("samples/sample.ptx", SizeKey::Template, "(PTX)"), (0, 0, ptx));
    let (instances, size, stored) = row("samples/nvcc.so", SizeKey::Template, "ns::fill");
    assert!(instances == 2 && 0 < stored && stored < size);
    assert_eq!(row("samples/nvcc.so", SizeKey::Arch, "sm_90a").0, 5);
    let linked = |key, name| row("samples/nvcc-device-linked.so", key, name).2;
    let inputs = linked(SizeKey::Template, "(inputs of the device link)");
    let of_arch = linked(SizeKey::Arch, "(inputs of the device link for sm_75)");
    assert!(inputs * 3 / 4 < of_arch && of_arch < inputs, "{of_arch} of {inputs}");
}

#[test]
fn releases_are_paired_across_versions_ids_and_signatures() {
    let (old, new) = (inspect("shipped/release1.so"), inspect("shipped/release2.so"));
    let describe = |change: &kmangle::inspect::Change| {
        let cause = change.cause.map_or("-", |cause| cause.as_str());
        let symbol = change.symbol.split('.').next().unwrap();
        format!("{} {cause} {symbol} {}", change.kind, change.arch.as_deref().unwrap_or("host"))
    };
    let mut changes: Vec<_> = old.diff(&new).iter().map(describe).collect();
    changes.sort();
    let expected = [
        "added - _ZN3lib3putILi2EEEvPi gfx906",
        "changed const _ZN3lib4copyEPiPKi gfx906",
        "changed gpu-role _ZN3libL5localEPi gfx906",
        "changed inline-namespace _ZN3lib2v24areaENS0_5ShapeE host",
        "changed inline-namespace _ZN3lib2v24fillIfEEvPT_NS0_5ShapeE gfx906",
        "changed inline-namespace _ZN3lib2v24fillIiEEvPT_NS0_5ShapeE gfx906",
        "removed - _ZN3lib3putILi1EEEvPi gfx906",
        "removed - _ZN3lib7droppedEv host",
        "resized - _ZN3lib5grownEPi gfx906",
    ];
    assert_eq!(changes, expected);
    assert_eq!(inspect("samples/hip.so").diff(&inspect("samples/hip-stripped.so")), []);
}

#[test]
fn a_dropped_architecture_is_removed_for_each_kernel() {
    let changes = inspect("samples/bundle.hipfb").diff(&inspect("samples/code-object.co"));
    assert_eq!(changes.len(), SAMPLE.len());
    for change in changes {
        assert_eq!(
            (change.kind, change.arch.unwrap()),
            (ChangeKind::Removed, "gfx90a:xnack-".into())
        );
        assert!(change.is_in_both && change.old_size.is_some() && change.size.is_none());
    }
}

/// How `gpu` runs sample.cu, with these images in one container.
fn verdict(images: &str, gpu: &str) -> &'static str {
    let image = |name: &str| match name.strip_prefix("compute_") {
        Some(number) => (format!("cuda-nvptx64-nvidia-cuda--sm_{number}"), "samples/sample.ptx"),
        None if name.starts_with("sm_") => {
            (format!("cuda-nvptx64-nvidia-cuda--{name}"), "samples/sample.cubin")
        }
        None if name.ends_with("spirv") => {
            (format!("hip-spirv64-amd-amdhsa--{name}"), "samples/opencl.spv")
        }
        None => (format!("hipv4-amdgcn-amd-amdhsa--{name}"), "samples/code-object.co"),
    };
    let images: Vec<_> = images.split(' ').map(image).map(|(id, file)| (id, bytes(file))).collect();
    let entries: Vec<_> = images.iter().map(|(id, image)| (id.as_str(), &image[..])).collect();
    let support = inspect_bytes(&bundle(&entries)).runs_on(&gpu.parse().unwrap()).remove(0);
    match (support.native, support.compatible, support.jit, support.missing.len()) {
        (_, 0, 0, 0) => "native",
        (0, _, 0, 0) => "compatible",
        (0, 0, _, 0) => "jit",
        (0, 0, 0, _) => "missing",
        _ => "mixed",
    }
}

#[test]
fn a_gpu_runs_what_its_vendor_documents() {
    for (images, gpu, expected) in [
        ("sm_80", "8.0", "native"),
        ("sm_80", "sm_89", "compatible"),
        ("sm_86", "sm_80", "missing"),
        ("sm_89", "sm_90", "missing"),
        ("sm_80 compute_80", "sm_86", "compatible"),
        ("sm_80 compute_80", "12.0", "jit"),
        ("compute_90", "sm_90", "jit"),
        ("compute_90", "sm_89", "missing"),
        ("sm_90a", "9.0", "native"),
        ("sm_90", "sm_90a", "native"),
        ("sm_90a compute_90a", "sm_100", "missing"),
        ("sm_100a", "10.3", "missing"),
        ("sm_100f", "10.0", "native"),
        ("sm_100f", "10.3", "compatible"),
        ("sm_100f", "10.1", "missing"),
        ("sm_103f", "10.0", "missing"),
        ("compute_100f", "10.3", "jit"),
        ("compute_100f", "12.0", "missing"),
        ("sm_120", "12.1", "compatible"),
        ("gfx90a", "gfx90a:sramecc+:xnack-", "native"),
        ("gfx90a:xnack+", "gfx90a:xnack-", "missing"),
        ("gfx90a:xnack+ gfx90a:xnack-", "gfx90a:xnack-", "native"),
        ("gfx90a:sramecc-:xnack-", "gfx90a:xnack-:sramecc+", "missing"),
        ("gfx1030", "gfx1031", "missing"),
        ("gfx10-3-generic", "gfx1031", "compatible"),
        ("gfx9-generic", "gfx90a", "missing"),
        ("gfx9-4-generic:xnack-", "gfx942:xnack+", "missing"),
        ("gfx11-generic gfx1100", "gfx1100", "native"),
        ("amdgcnspirv", "gfx1201", "jit"),
        ("amdgcnspirv", "sm_90", "missing"),
        ("compute_75", "gfx90a", "missing"),
    ] {
        assert_eq!(verdict(images, gpu), expected, "{images} on {gpu}");
    }
    for wrong in
        ["", "9", "12", "9.00", "sm_", "gfx", "gfx90a:xnack", "gfx90a:xnack+:xnack-", "+90"]
    {
        assert!(wrong.parse::<Device>().is_err(), "{wrong}");
    }
}

#[test]
fn a_kernel_that_the_chosen_image_lacks_is_missing_and_assumptions_are_noted() {
    let on = |file: &str, gpu: &str| inspect(file).runs_on(&gpu.parse().unwrap()).remove(0);
    let support = on("hazards/missing-gfx90a.o", "gfx90a");
    assert!(support.fix.unwrap().contains("may be meant for other GPUs"));
    assert_eq!((support.native, support.missing), (1, vec!["_Z3putILi2EEvPi".into()]));
    assert!(on("samples/hip.so", "gfx90a").notes[0].contains("xnack-"));
    assert_eq!(on("samples/hip.so", "gfx90a:xnack-").notes, [""; 0]);
    assert_eq!(on("samples/hip.so", "gfx942").add.as_deref(), Some("gfx942"));
    assert_eq!(on("samples/sample.cubin", "10.0").add.as_deref(), Some("sm_100a"));
    assert_eq!(on("samples/hip.so", "sm_90").add, None);
}

/// The kernels of resources.cu, each with the words that the vendor's tool prints for it.
fn resources(file: &str, separator: &str) -> Vec<(kmangle::inspect::Resources, String)> {
    let mut options = Options::default();
    options.resources = true;
    let mut inspector = Inspector::new(options);
    inspector.add_file(path(file)).unwrap();
    let listing = String::from_utf8(bytes(&format!("{file}.txt"))).unwrap();
    let parts =
        listing.split(separator).map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "));
    let parts: Vec<_> = parts.map(|part| part + " ").collect();
    let with_words = |name| {
        let is_it = |it: &&String| {
            it.starts_with(&format!("{name}:")) || it.contains(&format!(" {name}.kd"))
        };
        (kernel(&inspector, name).builds[0].resources, parts.iter().find(is_it).unwrap().clone())
    };
    ["shared", "stack", "spill"].map(with_words).into()
}

#[test]
fn resources_are_those_of_cuobjdump_and_of_the_metadata() {
    for (own, listed) in resources("shipped/resources.cubin", "Function") {
        let [registers, stack, shared] = [own.registers, own.stack, own.shared].map(Option::unwrap);
        assert!(
            listed.contains(&format!("REG:{registers} STACK:{stack} SHARED:{shared} ")),
            "{own:?}"
        );
        assert_eq!(own.spills, None);
    }
    for (own, listed) in resources("shipped/resources.co", "- .args") {
        for (key, value) in [
            ("vgpr_count", own.registers),
            ("sgpr_count", own.scalar_registers),
            ("private_segment_fixed_size", own.stack),
            ("group_segment_fixed_size", own.shared),
            ("vgpr_spill_count", own.spills),
        ] {
            assert!(listed.contains(&format!(".{key}: {} ", value.unwrap())), "{key} of {own:?}");
        }
    }
}

#[test]
fn findings_are_grouped_by_their_cause() {
    let files = "hazards/missing-gfx90a.o hazards/missing-everywhere.o";
    let mut inspector = inspect(files);
    inspector.add_bytes("copy.o", &bytes("hazards/missing-gfx90a.o"));
    let findings = inspector.check();
    let groups = Finding::grouped(&findings);
    let hazards = groups.iter().filter(|group| group[0].hazard.is_some());
    assert_eq!(hazards.map(Vec::len).collect::<Vec<_>>(), [2, 1]);
}
