// Serves Google's fake Pub/Sub on a free loopback port, and prints the address.
package main

import (
	"fmt"

	"cloud.google.com/go/pubsub/pstest"
)

func main() {
	fmt.Println("listening on", pstest.NewServer().Addr)
	select {}
}
