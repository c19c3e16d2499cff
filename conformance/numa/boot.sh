#!/usr/bin/env bash
# Boots Linux on an emulated machine of two memory nodes, with only the driver and numa_test in it, and runs the test.
# usage: boot.sh BUILD_FOLDER
set -euo pipefail

build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root

# Unpacked and not installed, so that this machine's own way of booting is left alone.
package=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends: linux-image/ { print $2; exit }')
(cd "$work" && apt-get download -qq "$package" && dpkg --fsys-tarfile ./*.deb | tar -x --wildcards './boot/vmlinuz-*')

programs=("$build/tests/numa_test" "$build/lib/libweft.so" /bin/busybox)
mapfile -t libraries < <(ldd "${programs[@]}" | grep -oE '/[^ :]+ \(' | tr -d ' (' | sort -u)
mkdir -p "$root"/{proc,sys,etc/OpenCL/vendors}
cp --parents --dereference "${programs[@]}" "${libraries[@]}" "$root"
echo "$build/lib/libweft.so" >"$root/etc/OpenCL/vendors/weft.icd"
cat >"$root/init" <<END
#!/bin/busybox sh
/bin/busybox mount -t proc proc /proc
/bin/busybox mount -t sysfs sysfs /sys
WEFT_CACHE=0 $build/tests/numa_test
echo "numa_test ended with \$?"
/bin/busybox poweroff -f
END
chmod +x "$root/init"
(cd "$root" && find . | busybox cpio -o -H newc >"$work/initrd" 2>/dev/null)

timeout 600 qemu-system-x86_64 -nographic -nic none -no-reboot -cpu Nehalem -smp 4,sockets=2 -m 2G \
  -object memory-backend-ram,id=first,size=1G -numa node,cpus=0-1,memdev=first \
  -object memory-backend-ram,id=second,size=1G -numa node,cpus=2-3,memdev=second \
  -kernel "$work"/boot/vmlinuz-* -initrd "$work/initrd" -append 'console=ttyS0 quiet panic=-1 numa_balancing=disable' \
  </dev/null | tee "$work/log"
grep -q 'numa_test ended with 0' "$work/log"
