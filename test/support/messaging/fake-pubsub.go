// Serves Google's fake Pub/Sub on a free loopback port, and prints the address.
package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"time"

	"cloud.google.com/go/pubsub/pstest"
	pb "google.golang.org/genproto/googleapis/pubsub/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// brisk is the fake with its two long waits cut short.
type brisk struct{ *pstest.GServer }

// The fake sleeps half a second on an empty subscription, whatever arrives meanwhile.
func (fake brisk) Pull(ctx context.Context, request *pb.PullRequest) (*pb.PullResponse, error) {
	end := time.Now().Add(500 * time.Millisecond)
	mayWait := !request.ReturnImmediately
	request.ReturnImmediately = true
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		answer, err := fake.GServer.Pull(ctx, request)
		if err != nil || len(answer.ReceivedMessages) > 0 || !mayWait || time.Now().After(end) {
			return answer, err
		}
	}
	return nil, ctx.Err()
}

// A deadline must be one that Google takes, but lasts two seconds, so that a killed runner's messages are soon back.
func (fake brisk) CreateSubscription(ctx context.Context, wanted *pb.Subscription) (*pb.Subscription, error) {
	if wanted.AckDeadlineSeconds < 10 || wanted.AckDeadlineSeconds > 600 {
		return nil, status.Error(codes.InvalidArgument, "bad ack_deadline_seconds")
	}
	wanted.AckDeadlineSeconds = 2
	return fake.GServer.CreateSubscription(ctx, wanted)
}

func main() {
	pstest.SetMinAckDeadline(time.Second)
	fake := brisk{&pstest.NewServer().GServer}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	// Google's limit on one request.
	server := grpc.NewServer(grpc.MaxRecvMsgSize(10_000_000))
	pb.RegisterPublisherServer(server, fake)
	pb.RegisterSubscriberServer(server, fake)
	fmt.Println("listening on", listener.Addr())
	log.Fatal(server.Serve(listener))
}
