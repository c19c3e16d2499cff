// Breadth-first search, one level per pair of launches and one node per work-item. Work-items that race to a node all
// write the same values.

typedef struct {
  int firstEdge;
  int edgeCount;
} Node;

kernel void expandFrontier(global const Node* nodes, global const int* edges, global uchar* frontier,
                           global uchar* reached, global const uchar* visited, global int* depth, int count) {
  const int node = get_global_id(0);
  if (node < count && frontier[node]) {
    frontier[node] = 0;
    for (int edge = nodes[node].firstEdge; edge < nodes[node].firstEdge + nodes[node].edgeCount; ++edge) {
      const int neighbour = edges[edge];
      if (!visited[neighbour]) {
        depth[neighbour] = depth[node] + 1;
        reached[neighbour] = 1;
      }
    }
  }
}

kernel void advanceFrontier(global uchar* frontier, global uchar* reached, global uchar* visited, global int* goOn,
                            int count) {
  const int node = get_global_id(0);
  if (node < count && reached[node]) {
    frontier[node] = 1;
    visited[node] = 1;
    reached[node] = 0;
    *goOn = 1;
  }
}
