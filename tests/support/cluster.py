"""A Kubernetes control plane without nodes, so Pods exist but never run."""

SERVER = "https://127.0.0.1:16443"


def start_cluster(box, controllers=True):
    box.sh(f"""
        openssl genrsa -out sa.key 2048
        printf 'admin-token,admin,1,system:masters\\ndev-token,dev,2,devs\\n' >tokens.csv
        kubectl config set-cluster test --server {SERVER} --insecure-skip-tls-verify
        kubectl config set-credentials admin --token admin-token
        kubectl config set-credentials dev --token dev-token
        kubectl config set-context shop --cluster test --user admin
        kubectl config set-context limited --cluster test --user dev
        kubectl config use-context shop""", cwd=box.root)
    box.serve("etcd --data-dir /dev/shm/etcd --listen-client-urls http://127.0.0.1:23790 "
              "--advertise-client-urls http://127.0.0.1:23790 --listen-peer-urls http://127.0.0.1:23800")
    box.serve("kube-apiserver --etcd-servers http://127.0.0.1:23790 --cert-dir certs --bind-address 127.0.0.1 "
              "--advertise-address 127.0.0.1 --secure-port 16443 --endpoint-reconciler-type none "
              "--service-cluster-ip-range 10.96.0.0/16 --service-account-issuer https://test.invalid "
              "--service-account-key-file sa.key --service-account-signing-key-file sa.key "
              "--token-auth-file tokens.csv --authorization-mode RBAC --disable-admission-plugins ServiceAccount")
    box.wait_for("kubectl get --raw /readyz")
    if controllers:
        box.serve(f"kube-controller-manager --kubeconfig {box.home}/.kube/config --leader-elect=false --secure-port 0 "
                  "--kube-api-qps 200 --kube-api-burst 400 --controllers '*,-node-lifecycle-controller'")
        box.wait_for("kubectl get serviceaccount default")
